#include "solver/mesh/assembly/periods.h"

// Relative to a translation's length. Loose, since each node is checked when it is snapped.
static constexpr double TOLERANCE = 1e-2;
// Of a period, in one translation.
static constexpr double MAX_MULTIPLE = 4;

// Fits `translation` by the periods, in the least-squares sense; returns the distance left over.
static double fit(const Mesh *mesh, Vector3 translation, double multiples[MAX_PERIODS]) {
    Vector3 normals[MAX_PERIODS]; // the part of each period at right angles to those before
    for (int period = 0; period < mesh->period_count; period++) {
        Vector3 normal = mesh->periods[period];
        for (const Vector3 *earlier = normals; earlier < normals + period; earlier++)
            normal = vector_subtract(
                normal, vector_scale(vector_dot(normal, *earlier) / vector_dot(*earlier, *earlier),
                                     *earlier));
        normals[period] = normal;
    }
    for (int period = mesh->period_count - 1; period >= 0; period--) {
        multiples[period] =
            vector_dot(translation, normals[period]) / vector_dot(normals[period], normals[period]);
        translation =
            vector_subtract(translation, vector_scale(multiples[period], mesh->periods[period]));
    }
    return vector_length(translation);
}

static int main_axis(Vector3 vector) {
    int axis = fabs(vector.at[1]) > fabs(vector.at[0]);
    return fabs(vector.at[2]) > fabs(vector.at[axis]) ? 2 : axis;
}

static void insert_period(Mesh *mesh, Vector3 period) {
    int axis = main_axis(period);
    if (period.at[axis] < 0)
        period = vector_subtract((Vector3){}, period);
    int place = mesh->period_count++;
    for (; place > 0 && main_axis(mesh->periods[place - 1]) > axis; place--)
        mesh->periods[place] = mesh->periods[place - 1];
    mesh->periods[place] = period;
}

// The shortest translation that the periods so far do not span, or null. Taking the shortest keeps
// the diagonals that link a box's corners from becoming periods.
static const Vector3 *next_period(const RawMesh *raw, const Mesh *mesh) {
    const Vector3 *shortest = nullptr;
    for (size_t i = 0; i < raw->pairings.count; i++) {
        const Vector3 *translation = &raw->pairings.items[i].translation;
        double length = vector_length(*translation);
        double multiples[MAX_PERIODS];
        if (fit(mesh, *translation, multiples) > TOLERANCE * length &&
            (!shortest || length < vector_length(*shortest)))
            shortest = translation;
    }
    return shortest;
}

static bool express(const Mesh *mesh, Vector3 translation, Shift *shift) {
    double multiples[MAX_PERIODS] = {};
    fit(mesh, translation, multiples);
    for (int period = 0; period < MAX_PERIODS; period++) {
        if (!(fabs(multiples[period]) <= MAX_MULTIPLE))
            return false;
        shift->periods[period] = (int8_t)rint(multiples[period]);
    }
    Vector3 miss = vector_subtract(translation, mesh_translation(mesh, shift->periods));
    return vector_length(miss) <= TOLERANCE * vector_length(translation);
}

bool choose_periods(const RawMesh *raw, Mesh *mesh, Shift *shifts, Error *error) {
    while (mesh->period_count < raw->dimension) {
        const Vector3 *period = next_period(raw, mesh);
        if (!period)
            break;
        insert_period(mesh, *period);
    }
    for (size_t i = 0; i < raw->pairings.count; i++) {
        const RawPairing *pairing = &raw->pairings.items[i];
        const double *apart = pairing->translation.at;
        if (!express(mesh, pairing->translation, &shifts[i]))
            return fail_at(error, raw->file, pairing->line,
                           "these periodic pairs start (%g, %g, %g) apart, which does not match "
                           "the mesh's other pairs (periodicity must be translational, not "
                           "rotational)",
                           apart[0], apart[1], apart[2]);
    }
    return true;
}
