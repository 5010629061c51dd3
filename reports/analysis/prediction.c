#include "reports/analysis/prediction.h"

#include <math.h>

#include "reports/analysis/row.h"
#include "verify/system/files.h"

json_t *prediction_read(const char *folder, Error *error) {
    static const RecordKind KIND = {"prediction.json", "lockstep-prediction", 1};
    return file_exists(folder, KIND.file) ? record_read(folder, &KIND, error) : nullptr;
}

double prediction_error(const json_t *point) {
    return number_or_nan(point, "seconds_per_step") /
               number_or_nan(point, "measured_seconds_per_step") -
           1;
}

Accuracy prediction_accuracy(const json_t *prediction) {
    Accuracy accuracy = {};
    const json_t *series = json_object_get(prediction, "series");
    for (size_t index = 0; index < json_array_size(series); index++) {
        const json_t *points = json_object_get(json_array_get(series, index), "points");
        for (size_t at = 0; at < json_array_size(points); at++) {
            const json_t *point = json_array_get(points, at);
            double error = fabs(prediction_error(point));
            if (!isfinite(error) || json_is_true(json_object_get(point, "basis")))
                continue;
            accuracy.measured++;
            accuracy.mean += (error - accuracy.mean) / (double)accuracy.measured;
            accuracy.worst = fmax(accuracy.worst, error);
        }
    }
    return accuracy;
}
