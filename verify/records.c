#include "verify/records.h"

#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"
#include "solver/files/names.h"
#include "verify/system/files.h"

const RecordKind STUDY_RECORD = {"study.json", "lockstep-study", 1};
const RecordKind LAUNCH_RECORD = {"launch.json", "lockstep-launch", 1};
const RecordKind RUN_RECORD = {"run.json", "lockstep-run", 1};
const RecordKind OUTSIDE_RECORD = {"outside.json", "lockstep-outside", 1};

json_t *record_read(const char *folder, const RecordKind *kind, Error *error) {
    char *path = format_text("%s/%s", folder, kind->file);
    json_error_t cause;
    json_t *record = json_load_file(path, 0, &cause);
    if (!record) {
        error_set_at(error, path, cause.line, "%s",
                     file_exists(folder, kind->file) ? cause.text : "there is no such record");
    } else if (strcmp(record_text(record, "format"), kind->format) != 0 ||
               record_number(record, "version") != kind->version) {
        error_set_at(error, path, 0, "expected format %s, version %d, but found '%s', version %g",
                     kind->format, kind->version, record_text(record, "format"),
                     record_number(record, "version"));
        json_decref(record);
        record = nullptr;
    }
    free(path);
    return record;
}

json_t *record_read_verdict(const char *folder, const RecordKind *kind, Error *error) {
    json_t *record = record_read(folder, kind, error);
    if (!record || json_is_integer(json_object_get(record, "exit_code")))
        return record;
    error_set_at(error, folder, 0, "%s is damaged: it has no exit_code", kind->file);
    json_decref(record);
    return nullptr;
}

bool record_write(const char *folder, const RecordKind *kind, json_t *content, Error *error) {
    json_t *record = json_pack("{s:s, s:i}", "format", kind->format, "version", kind->version);
    json_object_update_new(record, content);
    NewFile file;
    bool written = new_file_start(folder, kind->file, &file, error);
    if (written) {
        json_dumpf(record, file.stream, JSON_INDENT(2));
        fputc('\n', file.stream);
        written = new_file_finish(&file, error);
    }
    json_decref(record);
    return written;
}

json_t *record_string(const char *text) {
    json_t *string = json_string(text);
    if (string)
        return string;
    char *ascii = format_text("%s", text);
    for (char *at = ascii; *at; at++)
        if ((unsigned char)*at > 127)
            *at = '?';
    string = json_string(ascii);
    free(ascii);
    return string;
}

const char *record_text(const json_t *object, const char *name) {
    const char *text = json_string_value(json_object_get(object, name));
    return text ? text : "";
}

double record_number(const json_t *object, const char *name) {
    return json_number_value(json_object_get(object, name));
}

// Release 0.2.1 recorded a stalled run as completed.
bool is_run_unconverged(const json_t *run) {
    return strcmp(record_text(run, "status"), NOT_CONVERGED) == 0 ||
           strcmp(record_text(run, "stop_reason"), "stalled") == 0;
}

bool has_unconverged_run(const char *directory) {
    json_t *run = record_read(directory, &RUN_RECORD, &(Error){});
    bool unconverged = is_run_unconverged(run);
    json_decref(run);
    return unconverged;
}
