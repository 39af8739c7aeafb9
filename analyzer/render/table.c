#include "analyzer/render/table.h"

#include "analyzer/base/message.h"

#include <stdlib.h>
#include <string.h>

enum { COLUMN_MAX = 80 };

void print_escaped(FILE *out, Format format, const char *text)
{
    Text inert = {0};
    text_add_printable(&inert, text);
    for (const char *at = text_string(&inert); *at; at++) {
        /* In Markdown an underscore within a word is plain, and an @ or # would notify or link. */
        const bool inside_word = *at == '_' && at > inert.data && !strchr(" _(/", at[-1]) &&
                                 at[1] && !strchr(" _)/.,", at[1]);
        if (format != FORMAT_TEXT && strchr(format == FORMAT_MARKDOWN ? "&<>" : "&<>\"'", *at))
            fprintf(out, "&#%d;", *at);
        else if (format == FORMAT_MARKDOWN && (*at == '@' || *at == '#'))
            fprintf(out, "\\%c<!-- -->", *at);
        else if (format == FORMAT_MARKDOWN &&
                 ((strchr("\\`*_[]|~$", *at) && !inside_word) || string_starts(at, "://")))
            fprintf(out, "\\%c", *at);
        else
            fputc(*at, out);
    }
    text_free(&inert);
}

void table_row(Table *table)
{
    (void)LIST_ADD(table->rows, table->count);
}

void table_add(Table *table, char *text)
{
    Words *row = &table->rows[table->count - 1];
    *LIST_ADD(row->items, row->count) = text;
}

static void print_plain(const Table *table, FILE *out)
{
    size_t widths[COLUMN_MAX] = {0};
    EACH (row, table->rows, table->count)
        for (size_t i = 0; i < smaller(row->count, COLUMN_MAX); i++)
            widths[i] = strlen(row->items[i]) > widths[i] ? strlen(row->items[i]) : widths[i];
    EACH (row, table->rows, table->count) {
        size_t count = smaller(row->count, COLUMN_MAX);
        while (count && !*row->items[count - 1])
            count--;
        for (size_t i = 0; i < count; i++)
            print_inert(out, "%-*s", i + 1 < count ? (int)widths[i] + 2 : 0, row->items[i]);
        fputc('\n', out);
    }
}

static void print_markdown(const Table *table, FILE *out)
{
    EACH (row, table->rows, table->count) {
        EACH (cell, row->items, row->count) {
            fputs("| ", out);
            print_escaped(out, FORMAT_MARKDOWN, *cell);
            fputc(' ', out);
        }
        fputs("|\n", out);
        for (size_t i = 0; row == table->rows && i < row->count; i++)
            fputs(i + 1 < row->count ? "|---" : "|---|\n", out);
    }
}

/* A cell that is a verdict gets its colour. */
static const char *class_of(const char *text)
{
    static const char *const good[] = {"native", "accepted by the driver"};
    static const char *const fair[] = {"jit", "partial", "unknown"};
    static const char *const bad[] = {"incompatible", "hidden", "cannot start"};
    return string_index(text, good, COUNT(good), -1) >= 0   ? " class=\"good\""
           : string_index(text, fair, COUNT(fair), -1) >= 0 ? " class=\"fair\""
           : string_index(text, bad, COUNT(bad), -1) >= 0   ? " class=\"bad\""
                                                            : "";
}

static void print_html(const Table *table, FILE *out)
{
    fputs("<div class=\"wide\"><table>\n", out);
    EACH (row, table->rows, table->count) {
        fputs("<tr>", out);
        EACH (cell, row->items, row->count) {
            const char *tag = row == table->rows || cell == row->items ? "th" : "td";
            fprintf(out, "<%s%s>", tag, class_of(*cell));
            print_escaped(out, FORMAT_HTML, *cell);
            fprintf(out, "</%s>", tag);
        }
        fputs("</tr>\n", out);
    }
    fputs("</table></div>\n", out);
}

void table_print(Table *table, Format format, FILE *out)
{
    (format == FORMAT_HTML       ? print_html
     : format == FORMAT_MARKDOWN ? print_markdown
                                 : print_plain)(table, out);
    EACH (row, table->rows, table->count)
        words_free(row);
    free(table->rows);
    *table = (Table){0};
}
