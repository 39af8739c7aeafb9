/* Streams an archive. A member that may hold code goes to a temporary file that has no name, so
 * memory stays bounded and none of the archive's paths is ever written. */
#include "analyzer/base/late.h"
#include "analyzer/base/message.h"
#include "analyzer/sources/survey/survey.h"
#include "guard/process.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* clang-format off */
#define LIBARCHIVE_CALLS(X) \
    X(archive_read_new) X(archive_read_free) X(archive_read_open_fd) X(archive_read_next_header) \
    X(archive_read_data) X(archive_error_string) X(archive_filter_bytes) \
    X(archive_read_support_filter_gzip) X(archive_read_support_filter_zstd) \
    X(archive_read_support_filter_xz) X(archive_read_support_filter_bzip2) \
    X(archive_read_support_format_tar) X(archive_read_support_format_ar) \
    X(archive_read_support_format_zip_seekable) X(archive_read_support_format_raw) \
    X(archive_format) X(archive_entry_pathname) X(archive_entry_filetype) X(archive_entry_size) \
    X(archive_entry_hardlink)
/* clang-format on */
LATE_LIBRARY(lib, "libarchive.so.13", LIBARCHIVE_CALLS)

/* A PyTorch wheel for ROCm unpacks to about 12 GiB in 20,000 files, and a .conda nests twice. */
enum { NESTING_MAX = 5, MEMBERS_MAX = 2000000, BLOCK = 256 << 10, PROGRESS_US = 200000 };
#define UNPACKED_MAX GIB(64)
#define MEMBER_MAX GIB(16)

typedef struct {
    Survey *survey;
    const char *path;
    uint64_t size;
    struct archive *archive;
    Budget *budget;
    char *block;
} Reader;

static bool progress_shown;

static void clear_progress(void)
{
    if (progress_shown)
        fputs("\r\033[K", stderr);
    progress_shown = false;
}

static void show_progress(const Reader *reader)
{
    static int64_t next_us;
    const int64_t now = clock_monotonic_us();
    if (now < next_us)
        return;
    const bool first = !next_us;
    next_us = now + PROGRESS_US;
    if (first || !isatty(STDERR_FILENO))
        return;
    clear_progress();
    print_inert(stderr, "%.50s: %llu MiB unpacked", path_name(reader->path),
                (unsigned long long)reader->budget->unpacked >> 20);
    progress_shown = true;
}

static bool fail(const Reader *reader, const char *why)
{
    clear_progress();
    survey_damage(reader->survey, reader->path,
                  (uint64_t)lib.archive_filter_bytes(reader->archive, -1), why);
    return false;
}

static bool fail_in_archive(const Reader *reader)
{
    const char *why = lib.archive_error_string(reader->archive);
    return fail(reader, why ? why : "the archive is damaged");
}

static bool charge(const Reader *reader, uint64_t member_size, uint64_t added)
{
    Budget *budget = reader->budget;
    budget->unpacked += smaller(added, UNPACKED_MAX);
    budget->refused = member_size > MEMBER_MAX || budget->unpacked > UNPACKED_MAX ||
                      budget->members > MEMBERS_MAX;
    return !budget->refused ||
           fail(reader, "refused: over 16 GiB in one member, 64 GiB in all, or 2,000,000 members");
}

static FILE *open_spool(void)
{
    char *name = string_new("%s/gpuguard-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    const int fd = mkostemp(name, O_CLOEXEC);
    if (fd >= 0)
        unlink(name);
    free(name);
    return fd < 0 ? NULL : fdopen(fd, "w+");
}

/* `got` bytes are in the block already. A member's stated size may be missing, or false. */
static bool spool(const Reader *reader, const char *path, uint64_t stated, ssize_t got)
{
    FILE *file = open_spool();
    uint64_t size = 0;
    bool ok = true;
    for (; file && ok && got > 0 && !ferror(file);
         got = lib.archive_read_data(reader->archive, reader->block, BLOCK)) {
        fwrite(reader->block, 1, (size_t)got, file);
        size += (uint64_t)got;
        ok = charge(reader, size, size > stated ? smaller(size - stated, (uint64_t)got) : 0);
        show_progress(reader);
    }
    if (ok && (!file || fflush(file) != 0 || ferror(file))) {
        char *why = string_new("cannot unpack into TMPDIR: %s", strerror(errno));
        ok = fail(reader, why);
        free(why);
    } else if (ok && got < 0) {
        ok = fail_in_archive(reader);
    } else if (ok) {
        clear_progress();
        survey_source(reader->survey, path, &(Source){.fd = fileno(file), .size = size},
                      reader->budget);
    }
    if (file)
        fclose(file);
    return ok && !reader->budget->refused;
}

static bool read_member(const Reader *reader, struct archive_entry *entry)
{
    const char *name = lib.archive_entry_pathname(entry);
    const uint64_t stated = (uint64_t)lib.archive_entry_size(entry);
    reader->budget->members++;
    if (!charge(reader, stated, stated))
        return false;
    show_progress(reader);

    /* A compressed file that is no archive has one member, without a name. */
    const char *dot = strrchr(path_name(reader->path), '.');
    char *path =
        lib.archive_format(reader->archive) == ARCHIVE_FORMAT_RAW
            ? string_new("%s!%.*s", reader->path, dot ? (int)(dot - path_name(reader->path)) : 0,
                         path_name(reader->path))
            : string_new("%s!%s", reader->path,
                         name ? name + (string_starts(name, "./") ? 2 : 0) : "?");
    survey_name(reader->survey, path);
    const mode_t type = lib.archive_entry_filetype(entry); /* a static library gives none */
    const bool has_data = (type == AE_IFREG || !type) && !lib.archive_entry_hardlink(entry);
    const ssize_t got =
        has_data ? lib.archive_read_data(reader->archive, reader->block, SNIFF_SIZE) : 0;
    bool ok = got >= 0 || fail_in_archive(reader);
    if (ok && has_data && survey_sniff(path, reader->block, (size_t)got) != CONTENT_OTHER)
        ok = spool(reader, path, stated, got);
    free(path);
    return ok;
}

void survey_archive(Survey *survey, const char *path, const Source *source, Content content,
                    Budget *budget)
{
    if (budget->depth == NESTING_MAX || !lib_load()) {
        survey_damage(survey, path, 0,
                      budget->depth == NESTING_MAX ? "refused: archives nest more than 5 deep"
                                                   : "libarchive is not installed");
        budget->refused = true;
        return;
    }
    setlocale(LC_CTYPE, "C.UTF-8");
    const Reader reader = {
        survey, path, source->size, must(lib.archive_read_new()), budget, must(malloc(BLOCK))};
    lib.archive_read_support_format_tar(reader.archive);
    if (content == CONTENT_COMPRESSED) {
        lib.archive_read_support_filter_gzip(reader.archive);
        lib.archive_read_support_filter_zstd(reader.archive);
        lib.archive_read_support_filter_xz(reader.archive);
        lib.archive_read_support_filter_bzip2(reader.archive);
        lib.archive_read_support_format_raw(reader.archive);
    } else {
        lib.archive_read_support_format_ar(reader.archive);
        lib.archive_read_support_format_zip_seekable(reader.archive);
    }

    budget->depth++;
    lseek(source->fd, 0, SEEK_SET);
    int result = lib.archive_read_open_fd(reader.archive, source->fd, BLOCK);
    const bool opened = result == ARCHIVE_OK;
    struct archive_entry *entry = NULL;
    while (opened &&
           ((result = lib.archive_read_next_header(reader.archive, &entry)) == ARCHIVE_OK ||
            result == ARCHIVE_WARN) &&
           read_member(&reader, entry))
        continue;
    if (!opened)
        survey_damage(survey, path, reader.size, "the archive is cut short or damaged");
    else if (result != ARCHIVE_OK && result != ARCHIVE_WARN && result != ARCHIVE_EOF)
        fail_in_archive(&reader);
    budget->depth--;
    clear_progress();
    lib.archive_read_free(reader.archive);
    free(reader.block);
}
