#include "analyzer/base/message.h"
#include "analyzer/render/render.h"

#include <stdlib.h>

static json_t *finding_json(const Finding *finding)
{
    json_t *evidence = json_array();
    EACH (clue, finding->clues, finding->clue_count) {
        char *line = string_new("%s: %s", clue->label, clue->text);
        json_array_append_new(evidence, json_text(line));
        free(line);
    }
    json_t *hosts = json_array();
    for (void *at = json_object_iter(finding->hosts); at;
         at = json_object_iter_next(finding->hosts, at))
        json_array_append_new(hosts, json_string(json_object_iter_key(at)));
    return must(json_pack(
        "{ss ss ss so so so so si}", "id", finding->cause->id, "severity",
        severity_names[finding->severity], "confidence", confidence_names[finding->confidence],
        "summary", json_text(finding_summary(finding)), "evidence", evidence, "fix",
        json_text(finding_fix(finding)), "hosts", hosts, "processes", (int)finding->processes));
}

json_t *findings_json(const Findings *findings)
{
    json_t *list = must(json_array());
    EACH (finding, findings->items, findings->count)
        json_array_append_new(list, finding_json(finding));
    return list;
}

static json_t *row_json(const GpuRow *row)
{
    const Gpu *gpu = &row->gpu;
    return must(json_pack("{so ss si so so so so sI so sb sO}", "host", json_text(row->host),
                          "vendor", api_keys[gpu->api], "index", gpu->index, "name",
                          json_text(gpu->name), "target", json_text(gpu->target), "uuid",
                          json_text(gpu->uuid), "pci", json_text(gpu->pci), "memory_total",
                          (json_int_t)gpu->memory_total, "driver", json_text(row->driver.version),
                          "hidden", row->hidden, "libraries", row->outcomes));
}

json_t *diagnosis_json(const Diagnosis *diagnosis)
{
    json_t *gpus = json_array();
    EACH (row, diagnosis->rows, diagnosis->row_count)
        json_array_append_new(gpus, row_json(row));
    return must(json_pack("{sb so so sI sb}", "simulated", diagnosis->simulated, "findings",
                          findings_json(&diagnosis->findings), "gpus", gpus, "processes",
                          (json_int_t)diagnosis->processes, "about_gpus",
                          diagnosis->saw_gpu_facts));
}

void render_diagnosis(const Diagnosis *diagnosis, Format format, FILE *out)
{
    if (format != FORMAT_JSON) {
        render_diagnosis_text(diagnosis, out);
        return;
    }
    json_t *document = diagnosis_json(diagnosis);
    json_print(document, out);
    json_decref(document);
}
