#include "analyzer/sources/machine/preload.h"

#include "core/elf.h"
#include "guard/record.h"

#include <ctype.h>
#include <stdlib.h>
#include <sys/capability.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* Adds "CAP_PERFMON CAP_SYS_NICE". */
static void read_capabilities(const char *path, Text *names)
{
    cap_t all = cap_get_file(path);
    for (cap_value_t one = 0; all && one < cap_max_bits(); one++) {
        cap_flag_value_t permitted = CAP_CLEAR;
        char *name = cap_get_flag(all, one, CAP_PERMITTED, &permitted) == 0 && permitted == CAP_SET
                         ? cap_to_name(one)
                         : NULL;
        if (name)
            text_separate(names, " ");
        for (const char *at = name; at && *at; at++)
            text_add(names, "%c", toupper((unsigned char)*at));
        cap_free(name);
    }
    cap_free(all);
}

/* A library has no interpreter either, but it is no program. */
static bool is_static(const char *path)
{
    Source file;
    Elf64_Ehdr header;
    bool runs = source_open(path, &file) && source_read(&file, 0, &header, sizeof header) &&
                memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 &&
                header.e_ident[EI_CLASS] == ELFCLASS64 && header.e_entry &&
                (header.e_type == ET_EXEC || header.e_type == ET_DYN) &&
                !strstr(path_name(path), ".so") && access(path, X_OK) == 0;
    for (size_t i = 0; runs && i < header.e_phnum; i++) {
        Elf64_Phdr segment;
        runs = source_read(&file, header.e_phoff + i * sizeof segment, &segment, sizeof segment) &&
               segment.p_type != PT_INTERP;
    }
    source_close(&file);
    return runs;
}

static bool changes_identity(const struct stat *status, uid_t user)
{
    const bool takes_group = (status->st_mode & (S_ISGID | S_IXGRP)) == (S_ISGID | S_IXGRP);
    return (status->st_mode & S_ISUID && status->st_uid != user) ||
           (takes_group && (user == ANY_USER || status->st_gid != getgid()));
}

static Dropped why_dropped(const char *path, uid_t user, Text *capabilities)
{
    struct stat status;
    struct statvfs mount;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || statvfs(path, &mount) != 0)
        return DROPPED_COUNT;
    if (is_static(path))
        return DROPPED_BY_STATIC;
    if (mount.f_flag & ST_NOSUID)
        return DROPPED_COUNT;
    if (changes_identity(&status, user))
        return DROPPED_BY_SETUID;
    if (user != 0)
        read_capabilities(path, capabilities);
    return capabilities->length ? DROPPED_BY_CAPABILITIES : DROPPED_COUNT;
}

void preload_examine(const char *executable, uid_t user, const Recorder *recorder)
{
    Text capabilities = {0};
    char *real = realpath(executable, NULL);
    const Dropped why = real ? why_dropped(real, user, &capabilities) : DROPPED_COUNT;
    if (why != DROPPED_COUNT) {
        record_process(recorder, (ProcessEvent){.exe = real});
        emit(recorder, EVENT(preload, .exe = real, .dropped_by = dropped_names[why],
                             .capabilities = capabilities.data));
    }
    text_free(&capabilities);
    free(real);
}
