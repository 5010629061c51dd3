#include "bench/support/template.h"

#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"
#include "verify/system/words.h"

char *fill_template(const char *text, const json_t *values) {
    Words parts = {};
    while (*text) {
        size_t length = strcspn(text + 1, "{}");
        bool is_place = text[0] == '{' && text[length + 1] == '}';
        const json_t *value = is_place ? json_object_getn(values, text + 1, length) : nullptr;
        if (json_is_string(value))
            words_add(&parts, json_string_value(value));
        else if (value)
            words_take(&parts, format_text("%" JSON_INTEGER_FORMAT, json_integer_value(value)));
        else
            words_take(&parts, format_text("%.*s", (int)length + 1, text));
        text += length + (value ? 2 : 1);
    }
    char *filled = words_join(&parts, "");
    words_free(&parts);
    return filled;
}
