// The names and factors are those of OpenFOAM 14: etc/configDict and dimensions.C.
#include "solver/foam/units.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/index.h"

enum { MAX_EXPONENT = 20, MAX_NESTING = 8 };

static const struct {
    const char *name;
    Unit unit;
} UNITS[] = {
    {"%", {{}, 0.01}},
    {"rad", {{}, 1}},
    {"deg", {{}, M_PI / 180}},
    {"rot", {{}, 2 * M_PI}},
    {"kg", {{1, 0, 0}, 1}},
    {"g", {{1, 0, 0}, 1e-3}},
    {"lb", {{1, 0, 0}, 0.45359237}},
    {"m", {{0, 1, 0}, 1}},
    {"um", {{0, 1, 0}, 1e-6}},
    {"mm", {{0, 1, 0}, 1e-3}},
    {"cm", {{0, 1, 0}, 1e-2}},
    {"km", {{0, 1, 0}, 1e3}},
    {"in", {{0, 1, 0}, 0.0254}},
    {"ft", {{0, 1, 0}, 0.3048}},
    {"yd", {{0, 1, 0}, 0.9144}},
    {"mi", {{0, 1, 0}, 1609.344}},
    {"s", {{0, 0, 1}, 1}},
    {"us", {{0, 0, 1}, 1e-6}},
    {"ms", {{0, 0, 1}, 1e-3}},
    {"min", {{0, 0, 1}, 60}},
    {"hr", {{0, 0, 1}, 3600}},
    {"Hz", {{0, 0, -1}, 1}},
    {"rpm", {{0, 0, -1}, 2 * M_PI / 60}},
    {"l", {{0, 3, 0}, 1e-3}},
    {"ml", {{0, 3, 0}, 1e-6}},
    {"N", {{1, 1, -2}, 1}},
    {"J", {{1, 2, -2}, 1}},
    {"W", {{1, 2, -3}, 1}},
    {"Pa", {{1, -1, -2}, 1}},
    {"kPa", {{1, -1, -2}, 1e3}},
    {"MPa", {{1, -1, -2}, 1e6}},
    {"bar", {{1, -1, -2}, 1e5}},
    {"atm", {{1, -1, -2}, 101325}},
    {"cSt", {{0, 2, -1}, 1e-6}},
    {"cP", {{1, -1, -1}, 1e-3}},
    {"mass", {{1, 0, 0}, 1}},
    {"length", {{0, 1, 0}, 1}},
    {"time", {{0, 0, 1}, 1}},
    {"area", {{0, 2, 0}, 1}},
    {"volume", {{0, 3, 0}, 1}},
    {"rate", {{0, 0, -1}, 1}},
    {"velocity", {{0, 1, -1}, 1}},
    {"acceleration", {{0, 1, -2}, 1}},
    {"density", {{1, -3, 0}, 1}},
    {"force", {{1, 1, -2}, 1}},
    {"energy", {{1, 2, -2}, 1}},
    {"power", {{1, 2, -3}, 1}},
    {"pressure", {{1, -1, -2}, 1}},
    {"specificEnergy", {{0, 2, -2}, 1}},
    {"specificPower", {{0, 2, -3}, 1}},
    {"kinematicPressure", {{0, 2, -2}, 1}},
    {"kinematicStress", {{0, 2, -2}, 1}},
    {"kinematicViscosity", {{0, 2, -1}, 1}},
    {"kinematicDiffusivity", {{0, 2, -1}, 1}},
    {"dynamicViscosity", {{1, -1, -1}, 1}},
    {"turbulentKineticEnergy", {{0, 2, -2}, 1}},
    {"turbulentEpsilon", {{0, 2, -3}, 1}},
    {"turbulentOmega", {{0, 0, -1}, 1}},
    {"turbulentViscosity", {{0, 2, -1}, 1}},
    {"volumetricFlux", {{0, 3, -1}, 1}},
};

// Skips spaces, and returns the character at the cursor.
static char peek_character(const char **cursor) {
    *cursor += strspn(*cursor, " ");
    return **cursor;
}

static bool parse_exponent(const char **cursor, int *exponent) {
    char *end = nullptr;
    double value = strtod(*cursor, &end);
    if (end == *cursor || !(fabs(value) <= (double)MAX_EXPONENT) || value != floor(value))
        return false;
    *cursor = end;
    *exponent = (int)value;
    return true;
}

// Five or seven exponents.
static bool parse_exponent_list(const char **cursor, Dimensions *dimensions) {
    int exponents[7] = {};
    size_t count = 0;
    while (count < COUNT_OF(exponents) && parse_exponent(cursor, &exponents[count]))
        count++;
    *dimensions = (Dimensions){exponents[0], exponents[1], exponents[2]};
    return (count == 5 || count == 7) &&
           !(exponents[3] || exponents[4] || exponents[5] || exponents[6]);
}

static bool parse_name(const char **cursor, Unit *unit) {
    size_t length = 0;
    while (isalpha((unsigned char)(*cursor)[length]) || (*cursor)[length] == '%')
        length++;
    for (size_t index = 0; index < COUNT_OF(UNITS); index++) {
        if (strlen(UNITS[index].name) == length && !strncmp(UNITS[index].name, *cursor, length)) {
            *unit = UNITS[index].unit;
            *cursor += length;
            return true;
        }
    }
    return false;
}

static bool multiply_unit(Unit *product, Unit operand, int exponent) {
    Dimensions *sum = &product->dimensions;
    sum->mass += exponent * operand.dimensions.mass;
    sum->length += exponent * operand.dimensions.length;
    sum->time += exponent * operand.dimensions.time;
    for (int count = 0; count < abs(exponent); count++)
        product->factor =
            exponent > 0 ? product->factor * operand.factor : product->factor / operand.factor;
    return abs(sum->mass) + abs(sum->length) + abs(sum->time) <= MAX_EXPONENT &&
           isnormal(product->factor);
}

// Parses up to and including `terminator`. An implicit product after a division, as in [m/s s], is
// ambiguous and is rejected.
static bool parse_product(const char **cursor, char terminator, int depth, Unit *product) {
    *product = (Unit){.factor = 1};
    bool is_divisor = false;
    for (bool is_first = true; peek_character(cursor) != terminator; is_first = false) {
        bool has_operator = **cursor == '*' || **cursor == '/';
        if (has_operator ? is_first : is_divisor)
            return false;
        is_divisor = **cursor == '/';
        *cursor += has_operator;
        bool is_group = peek_character(cursor) == '(';
        *cursor += is_group;
        Unit operand;
        if (is_group ? depth == MAX_NESTING || !parse_product(cursor, ')', depth + 1, &operand)
                     : !parse_name(cursor, &operand))
            return false;
        int exponent = 1;
        bool has_exponent = peek_character(cursor) == '^';
        *cursor += has_exponent;
        if ((has_exponent && !parse_exponent(cursor, &exponent)) ||
            !multiply_unit(product, operand, is_divisor ? -exponent : exponent))
            return false;
    }
    ++*cursor;
    return true;
}

bool foam_parse_unit(const char *string, Unit *unit) {
    *unit = (Unit){.factor = 1};
    const char *cursor = string + 1;
    char first = peek_character(&cursor);
    if (isdigit((unsigned char)first) || first == '-')
        return parse_exponent_list(&cursor, &unit->dimensions) && peek_character(&cursor) == ']';
    return parse_product(&cursor, ']', 0, unit);
}
