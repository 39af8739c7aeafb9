#include "analyzer/sources/machine/paths.h"

#include <glob.h>
#include <libgen.h>
#include <stdlib.h>

char *path_folder(const char *path)
{
    char *copy = string_new("%s", path);
    char *folder = string_new("%s", dirname(copy));
    free(copy);
    return folder;
}

void paths_match(Words *paths, const char *folder, const char *patterns)
{
    char word[64];
    while (words_next(&patterns, word, sizeof word)) {
        Text pattern = {0};
        for (const char *at = folder; *at; at++)
            text_add(&pattern, "%s%c", strchr("*?[\\", *at) ? "\\" : "", *at);
        text_add(&pattern, "/%s", word);
        glob_t matches = {0};
        glob(text_string(&pattern), 0, NULL, &matches);
        EACH (match, matches.gl_pathv, matches.gl_pathc)
            words_add(paths, *match);
        globfree(&matches);
        text_free(&pattern);
    }
}
