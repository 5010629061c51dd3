// system/fvSchemes. OpenFOAM looks a scheme up by its term, so one for a term that the equations do
// not have is left unread.
#include <stdlib.h>
#include <string.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "solver/case/openfoam/import.h"

typedef enum { NO_ARGUMENT, TAKES_GRADIENT, TAKES_NUMBER } Argument;

static const struct {
    const char *name;
    Convection convection;
    Argument argument;
} CONVECTIONS[] = {
    {"upwind", CONVECTION_UPWIND, NO_ARGUMENT},
    {"linear", CONVECTION_LINEAR, NO_ARGUMENT},
    {"linearUpwind", CONVECTION_LINEAR_UPWIND, TAKES_GRADIENT},
    {"linearUpwindV", CONVECTION_BOUNDED_UPWIND, TAKES_GRADIENT},
    {"LUST", CONVECTION_LUST, TAKES_GRADIENT},
    {"limitedLinear", CONVECTION_LIMITED_LINEAR, TAKES_NUMBER},
    {"limitedLinearV", CONVECTION_LIMITED_LINEAR, TAKES_NUMBER},
    {"vanLeer", CONVECTION_VAN_LEER, NO_ARGUMENT},
    {"vanLeerV", CONVECTION_VAN_LEER, NO_ARGUMENT},
    {"Minmod", CONVECTION_MINMOD, NO_ARGUMENT},
    {"MinmodV", CONVECTION_MINMOD, NO_ARGUMENT},
};

// Reads an entry's words in turn.
typedef struct {
    const Entry *entry;
    size_t place;
} Words;

// The scheme for `term`, or else the default.
static Words find_scheme(FoamImport *import, const Entry *file, const char *group,
                         const char *term) {
    const Entry *schemes = import_get_dictionary(import, import_require(import, file, group));
    const Entry *fallback = foam_peek(schemes, "default");
    if (!foam_peek(schemes, term) && fallback && strcmp(foam_token(fallback, 0), "none") != 0)
        return (Words){foam_mark(fallback, USAGE_READ), 0};
    return (Words){import_require(import, schemes, term), 0};
}

static bool accept(Words *words, const char *word) {
    bool matches = strcmp(foam_token(words->entry, words->place), word) == 0;
    words->place += matches;
    return matches;
}

static bool accept_share(Words *words, double *share) {
    if (!words->entry || words->entry->is_dictionary || words->place >= words->entry->count)
        return false;
    const Token *token = &words->entry->tokens[words->place];
    bool valid = token->kind == TOKEN_NUMBER && token->number >= 0 && token->number <= 1;
    *share = token->number;
    words->place += valid;
    return valid;
}

// Refuses the scheme unless it is valid so far and has no further words.
static void finish_scheme(FoamImport *import, Words words, bool is_valid, const char *expected) {
    if (!words.entry || (is_valid && words.place == words.entry->count))
        return;
    const char *word = foam_token(words.entry, words.place);
    if (*word)
        import_refuse(import, words.entry, "%s: '%s' is not supported here; expected %s",
                      words.entry->key, word, is_valid ? "';'" : expected);
    else
        import_refuse(import, words.entry, "%s: the scheme is incomplete; expected %s",
                      words.entry->key, expected);
}

static GradientScheme read_gradient(FoamImport *import, const Entry *file, const char *term) {
    Words words = find_scheme(import, file, "gradSchemes", term);
    bool limited = accept(&words, "cellLimited");
    GradientScheme scheme = {.least_squares = accept(&words, "leastSquares")};
    bool is_valid =
        (scheme.least_squares || (accept(&words, "Gauss") && accept(&words, "linear"))) &&
        (!limited || accept_share(&words, &scheme.limiting));
    finish_scheme(import, words, is_valid,
                  "Gauss linear or leastSquares, perhaps cellLimited with a number from 0 to 1");
    return scheme;
}

static void read_convection(FoamImport *import, const Entry *file, const char *term, int quantity) {
    Schemes *schemes = &import->steady->schemes[quantity];
    Words words = find_scheme(import, file, "divSchemes", term);
    accept(&words, "bounded"); // makes no difference once mass is conserved
    bool gauss = accept(&words, "Gauss");
    schemes->upwind_gradient = schemes->gradient;
    for (size_t row = 0; gauss && row < COUNT_OF(CONVECTIONS); row++) {
        bool is_vector_form = import_matches_any("*V", CONVECTIONS[row].name);
        if ((is_vector_form && quantity != VELOCITY) || !accept(&words, CONVECTIONS[row].name))
            continue;
        schemes->convection = CONVECTIONS[row].convection;
        schemes->limits_magnitude =
            quantity == VELOCITY && !is_vector_form && convection_has_limiter(schemes->convection);
        if (schemes->limits_magnitude)
            schemes->magnitude_gradient = read_gradient(import, file, "grad(magSqr(U))");
        bool is_valid =
            CONVECTIONS[row].argument != TAKES_NUMBER || accept_share(&words, &schemes->limiting);
        if (CONVECTIONS[row].argument == TAKES_GRADIENT) {
            const char *name = foam_token(words.entry, words.place);
            is_valid = *name && *name != '$' && *name != '#';
            words.place += is_valid;
            schemes->upwind_gradient = read_gradient(import, file, name);
        }
        finish_scheme(import, words, is_valid,
                      CONVECTIONS[row].argument == TAKES_NUMBER ? "a number from 0 to 1"
                                                                : "the name of a gradient");
        return;
    }
    finish_scheme(import, words, false,
                  "Gauss with upwind, linear, LUST, or one of linearUpwind, limitedLinear, vanLeer "
                  "and Minmod, for U perhaps with V");
}

// Sets the fraction of the non-orthogonal correction. Returns whether the scheme is `orthogonal`.
static bool read_normal_gradient(FoamImport *import, Words words, bool has_valid_prefix,
                                 double *correction) {
    bool limited = has_valid_prefix && accept(&words, "limited");
    *correction = has_valid_prefix && accept(&words, "corrected");
    bool is_complete = !has_valid_prefix || limited || *correction > 0;
    bool orthogonal = !is_complete && accept(&words, "orthogonal");
    bool is_valid =
        limited ? accept_share(&words, correction)
                : has_valid_prefix && (is_complete || orthogonal || accept(&words, "uncorrected"));
    finish_scheme(import, words, is_valid,
                  has_valid_prefix ? "corrected, limited, uncorrected or orthogonal"
                                   : "Gauss linear");
    return orthogonal;
}

static bool read_laplacian(FoamImport *import, Words words, double *correction) {
    bool has_valid_prefix = accept(&words, "Gauss") && accept(&words, "linear");
    return read_normal_gradient(import, words, has_valid_prefix, correction);
}

static void read_transport(FoamImport *import, const Entry *file, int quantity) {
    Steady *steady = import->steady;
    const char *name = quantity_name(steady, quantity);
    char *convection = format_text("div(phi,%s)", name);
    char *diffusion = quantity == VELOCITY ? format_text("laplacian(nuEff,U)")
                                           : format_text("laplacian(D%sEff,%s)", name, name);
    read_convection(import, file, convection, quantity);
    Words words = find_scheme(import, file, "laplacianSchemes", diffusion);
    bool orthogonal = read_laplacian(import, words, &steady->schemes[quantity].correction);
    if (quantity == VELOCITY)
        steady->orthogonal = orthogonal;
    else if (words.entry && orthogonal != steady->orthogonal)
        import_refuse(import, words.entry,
                      "%s: orthogonal is supported only for all Laplacians or none", diffusion);
    free(diffusion);
    free(convection);
}

static void check_stress_scheme(FoamImport *import, const Entry *file) {
    static const char TERM[] = "div((nuEff*dev2(T(grad(U)))))";
    const Entry *schemes = foam_peek(file, "divSchemes");
    Words words = {foam_find(schemes, TERM), 0};
    if (!words.entry && strcmp(foam_word_or(schemes, "default", "none"), "none") != 0)
        words.entry = foam_find(schemes, "default");
    bool is_valid = accept(&words, "Gauss") && accept(&words, "linear");
    finish_scheme(import, words, is_valid, "Gauss linear, for the transposed stress");
}

// The coupled equations have no pressure Laplacian, but a scheme of an unknown kind for it is
// refused. Its term depends on the version and on the algorithm.
static void check_pressure_schemes(FoamImport *import, const Entry *file) {
    double correction = 0;
    const Entry *schemes = foam_peek(file, "laplacianSchemes");
    for (size_t index = 0; index < foam_count_entries(schemes); index++)
        if (import_matches_any("laplacian*,p*", schemes->entries[index].key))
            read_laplacian(import, (Words){foam_mark(&schemes->entries[index], USAGE_READ), 0},
                           &correction);
    schemes = import_get_dictionary(import, foam_find(file, "snGradSchemes"));
    const Entry *entry =
        foam_find(schemes, foam_peek(schemes, "snGrad(p)") ? "snGrad(p)" : "default");
    if (strcmp(foam_token(entry, 0), "none") != 0)
        read_normal_gradient(import, (Words){entry, 0}, true, &correction);
}

static void check_interpolation_schemes(FoamImport *import, const Entry *file) {
    const Entry *schemes =
        import_get_dictionary(import, import_require(import, file, "interpolationSchemes"));
    for (size_t index = 0; index < foam_count_entries(schemes); index++) {
        Words words = {foam_mark(&schemes->entries[index], USAGE_READ), 0};
        bool is_valid = accept(&words, "linear") ||
                        (strcmp(words.entry->key, "default") == 0 && accept(&words, "none"));
        finish_scheme(import, words, is_valid, "linear");
    }
}

static void check_time_schemes(FoamImport *import, const Entry *file) {
    if (import->is_simple_foam)
        return;
    const Entry *schemes =
        import_get_dictionary(import, import_require(import, file, "ddtSchemes"));
    for (size_t index = 0; index < foam_count_entries(schemes); index++) {
        const Entry *entry = foam_mark(&schemes->entries[index], USAGE_READ);
        if (entry->count != 1 || !import_matches_any("steadyState none", foam_token(entry, 0)))
            import_refuse(import, entry,
                          "ddtSchemes: %s %s is not supported; Lockstep solves steady flow only, "
                          "so expected steadyState",
                          entry->key, foam_token(entry, 0));
    }
}

static void read_wall_distance(FoamImport *import, const Entry *file) {
    const Entry *dictionary = import_get_dictionary(import, foam_find(file, "wallDist"));
    import_expect_word(import, dictionary, "method", "meshWave exactDistance");
    import_expect_switch(import, dictionary, "correctWalls", true);
    import->steady->mesh_wave = strcmp(foam_word_or(dictionary, "method", ""), "meshWave") == 0;
}

void import_read_schemes(FoamImport *import) {
    Steady *steady = import->steady;
    const Entry *file = import_read_file(import, "system/fvSchemes");
    check_time_schemes(import, file);
    for (int quantity = 0; quantity < quantity_count(steady); quantity++) {
        if (quantity == EDDY_VISCOSITY)
            continue;
        char *gradient = format_text("grad(%s)", quantity_name(steady, quantity));
        steady->schemes[quantity].gradient = read_gradient(import, file, gradient);
        free(gradient);
        if (quantity != PRESSURE)
            read_transport(import, file, quantity);
    }
    check_stress_scheme(import, file);
    check_pressure_schemes(import, file);
    check_interpolation_schemes(import, file);
    if (steady->model->needs_wall_distance)
        read_wall_distance(import, file);
}
