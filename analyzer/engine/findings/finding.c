#include "analyzer/engine/findings/finding.h"

#include <stdlib.h>
#include <string.h>

const char *const severity_names[SEVERITY_COUNT] = {"error", "warning", "info"};

/* Past FINDING_MAX, a finding joins the first of its cause and severity. */
enum { CLUE_MAX = 32, FINDING_MAX = 256 };

const Cause *cause_find(const char *id)
{
    EACH (cause, causes, cause_count)
        if (strcasecmp(cause->id, id) == 0)
            return cause;
    return NULL;
}

Finding *finding_open(const Inquiry *inquiry, Confidence confidence, const char *key)
{
    Findings *findings = inquiry->findings;
    EACH (finding, findings->items, findings->count)
        if (finding->cause == inquiry->cause && string_equal(finding->key, key)) {
            if (confidence < finding->confidence)
                finding->confidence = confidence;
            return finding;
        }
    Finding *finding = LIST_ADD(findings->items, findings->count);
    *finding = (Finding){
        .cause = inquiry->cause,
        .key = must(strdup(key)),
        .severity = inquiry->cause->severity,
        .confidence = confidence,
        .hosts = must(json_object()),
        .processes = inquiry->process && inquiry->process->repeat ? inquiry->process->repeat : 1};
    const char *host = inquiry->process ? inquiry->process->host : NULL;
    if (host && *host)
        json_object_set_new(finding->hosts, host, json_true());
    return finding;
}

void finding_clue_about(Finding *finding, const char *label, const char *subject, const char *text)
{
    size_t place = finding->clue_count;
    for (size_t i = 0; i < finding->clue_count; i++) {
        const Clue *clue = &finding->clues[i];
        const bool both_gpus = string_starts(label, "GPU") && string_starts(clue->label, "GPU");
        if (!both_gpus && !string_equal(clue->label, label))
            continue;
        if (string_equal(clue->subject, subject))
            return;
        place = i + 1;
    }
    if (finding->clue_count == CLUE_MAX)
        return;
    const size_t after =
        (size_t)(LIST_ADD(finding->clues, finding->clue_count) - finding->clues) - place;
    Clue *clue = &finding->clues[place];
    memmove(clue + 1, clue, after * sizeof *clue);
    *clue = (Clue){.subject = must(strdup(subject)), .text = must(strdup(text))};
    STRING_SET(clue->label, label);
}

void finding_clue(Finding *finding, const char *label, const char *format, ...)
{
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vadd(&text, format, arguments);
    va_end(arguments);
    finding_clue_about(finding, label, "", text_string(&text));
    text_free(&text);
}

bool finding_has_clue(const Finding *finding, const char *label)
{
    EACH (clue, finding->clues, finding->clue_count)
        if (string_equal(clue->label, label))
            return true;
    return false;
}

const char *finding_summary(const Finding *finding)
{
    return finding->summary.length ? finding->summary.data : finding->cause->summary;
}

const char *finding_fix(const Finding *finding)
{
    return finding->fix.length ? finding->fix.data : finding->cause->fix;
}

static void finding_free(Finding *finding)
{
    EACH (clue, finding->clues, finding->clue_count) {
        free(clue->subject);
        free(clue->text);
    }
    free(finding->clues);
    free(finding->key);
    free(finding->backend);
    free(finding->backend_gpu);
    text_free(&finding->summary);
    text_free(&finding->fix);
    json_decref(finding->hosts);
}

static Finding *find_twin(const Findings *findings, const Finding *finding)
{
    Finding *similar = NULL;
    EACH (known, findings->items, findings->count) {
        if (known->cause != finding->cause || known->severity != finding->severity)
            continue;
        if (string_equal(known->key, finding->key) &&
            string_equal(known->backend, finding->backend) &&
            string_equal(known->backend_gpu, finding->backend_gpu))
            return known;
        similar = similar ? similar : known;
    }
    return findings->count >= FINDING_MAX ? similar : NULL;
}

void findings_merge(Findings *into, Findings *from)
{
    EACH (finding, from->items, from->count) {
        if (finding->dropped) {
            finding_free(finding);
            continue;
        }
        Finding *twin = find_twin(into, finding);
        if (!twin) {
            *LIST_ADD(into->items, into->count) = *finding;
            continue;
        }
        /* The surer of the two does the talking. */
        if (finding->confidence != twin->confidence ? finding->confidence < twin->confidence
                                                    : finding->weight > twin->weight) {
            const Finding held = *twin;
            *twin = *finding;
            *finding = held;
        }
        EACH (clue, finding->clues, finding->clue_count)
            finding_clue_about(twin, clue->label, clue->subject, clue->text);
        json_object_update(twin->hosts, finding->hosts);
        twin->processes += finding->processes;
        finding_free(finding);
    }
    free(from->items);
    *from = (Findings){0};
}

static int compare_findings(const void *first, const void *second)
{
    const Finding *a = first;
    const Finding *b = second;
    if (a->severity != b->severity)
        return a->severity < b->severity ? -1 : 1;
    if ((a->confidence == CONFIDENCE_POSSIBLE) != (b->confidence == CONFIDENCE_POSSIBLE))
        return a->confidence < b->confidence ? -1 : 1;
    if (a->cause != b->cause)
        return a->cause < b->cause ? -1 : 1;
    return strverscmp(a->key, b->key);
}

void findings_sort(Findings *findings)
{
    if (findings->count)
        qsort(findings->items, findings->count, sizeof *findings->items, compare_findings);
}

size_t findings_count(const Findings *findings, Severity severity)
{
    size_t count = 0;
    EACH (finding, findings->items, findings->count)
        count += finding->severity <= severity;
    return count;
}

bool findings_have(const Findings *findings, const char *id)
{
    EACH (finding, findings->items, findings->count)
        if (string_equal(finding->cause->id, id))
            return true;
    return false;
}

void findings_free(Findings *findings)
{
    EACH (finding, findings->items, findings->count)
        finding_free(finding);
    free(findings->items);
    *findings = (Findings){0};
}
