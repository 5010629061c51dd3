#include "solver/domain/locality.h"

#include <stdlib.h>

#include "solver/base/memory.h"
#include "solver/mesh/measure.h"

static int longest_axis(const Place *places, local_index count) {
    int longest = 0;
    double longest_extent = 0;
    for (int axis = 0; axis < 3; axis++) {
        double low = places[0].centre.at[axis];
        double high = low;
        for (local_index i = 1; i < count; i++) {
            double x = places[i].centre.at[axis];
            low = x < low ? x : low;
            high = x > high ? x : high;
        }
        if (high - low > longest_extent) {
            longest = axis;
            longest_extent = high - low;
        }
    }
    return longest;
}

// Hoare's selection: afterwards nothing before `split` lies beyond anything after it.
static void split_at(Place *places, local_index count, local_index split, int axis) {
    local_index low = 0;
    local_index high = count - 1;
    while (low < high) {
        double pivot = places[low + (high - low) / 2].centre.at[axis];
        local_index left = low;
        local_index right = high;
        while (left <= right) {
            while (places[left].centre.at[axis] < pivot)
                left++;
            while (places[right].centre.at[axis] > pivot)
                right--;
            if (left <= right) {
                Place held = places[left];
                places[left++] = places[right];
                places[right--] = held;
            }
        }
        if (right < split)
            low = left;
        if (split < left)
            high = right;
    }
}

void order_places(Place *places, local_index count) {
    for (int64_t half = INT64_C(1) << 30; half >= 2; half /= 2) {
        for (int64_t start = 0; start + half < count; start += 2 * half) {
            local_index length = (local_index)(count - start < 2 * half ? count - start : 2 * half);
            split_at(places + start, length, (local_index)half,
                     longest_axis(places + start, length));
        }
    }
}

void order_for_locality(Mesh *mesh) {
    local_index count = mesh->cell_count;
    Place *places = NEW(Place, count);
    for (local_index index = 0; index < count; index++)
        places[index] = (Place){cell_middle(mesh_cell(mesh, index)), mesh->cell_start[index]};
    order_places(places, count);
    for (local_index index = 0; index < count; index++)
        mesh->cell_start[index] = places[index].record;
    free(places);
}
