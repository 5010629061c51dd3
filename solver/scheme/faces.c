#include "solver/scheme/faces.h"

#include <stdlib.h>

#include "solver/base/memory.h"

static const MeshSide *side_of(const Domain *domain, local_index cell, int side) {
    return cell_sides(mesh_cell(&domain->mesh, cell)) + side;
}

static FaceKind kind_of(const Domain *domain, Link link) {
    if (link.cell == NO_CELL)
        return FACES_BOUNDARY;
    return link.cell < domain->owned_count ? FACES_INTERIOR : FACES_RIM;
}

static bool on_the_left(const Domain *domain, local_index cell, Link link) {
    return link.cell == NO_CELL || compare_images(domain, (Link){.cell = cell}, link) < 0;
}

// A batch has a group for each boundary, or else only uses its first.
static Range *first_group(const Domain *domain, Range *groups, FaceKind kind, FaceShape shape) {
    return groups +
           ((size_t)kind * FACE_SHAPES + shape) * (size_t)(domain->mesh.boundary_count + 1);
}

// Counts the faces of each group and, once the groups have their places, lists them.
static void visit_faces(const Domain *domain, Range *groups, Faces *faces) {
    for (local_index cell = 0; cell < domain->owned_count; cell++) {
        for (int side = 0; side < domain_side_count(domain, cell); side++) {
            Link link = domain_links(domain, cell)[side];
            FaceKind kind = kind_of(domain, link);
            const MeshSide *own = side_of(domain, cell, side);
            int twin = own->twin;
            // An interior face is listed from the side that comes first.
            if (kind == FACES_INTERIOR && (link.cell < cell || (link.cell == cell && twin < side)))
                continue;
            Range *group = first_group(domain, groups, kind, side_shape(own)) +
                           (kind == FACES_BOUNDARY ? own->boundary : 0);
            local_index face = group->first + group->count++;
            if (!faces->faces)
                continue;
            faces->faces[face] =
                on_the_left(domain, cell, link) ? (Face){cell, side} : (Face){link.cell, twin};
            faces->unique += faces->faces[face].left < domain->owned_count;
            faces->of_side[domain->link_start[cell] + (size_t)side] = face;
            if (kind == FACES_INTERIOR)
                faces->of_side[domain->link_start[link.cell] + (size_t)twin] = face;
        }
    }
}

Faces faces_list(const Domain *domain) {
    Faces faces = {.of_side = NEW(local_index, domain->link_start[domain->owned_count])};
    int per_batch = domain->mesh.boundary_count + 1;
    int group_count = per_batch * FACE_KINDS * FACE_SHAPES;
    Range *groups = NEW(Range, group_count);
    visit_faces(domain, groups, &faces);
    for (FaceKind kind = 0; kind < FACE_KINDS; kind++) {
        for (FaceShape shape = 0; shape < FACE_SHAPES; shape++) {
            Range *batch = &faces.batches[kind][shape];
            batch->first = faces.padded_count;
            Range *group = first_group(domain, groups, kind, shape);
            for (int i = 0; i < per_batch; i++) {
                local_index count = group[i].count;
                if (count > 0)
                    batch->count = faces.padded_count + count - batch->first;
                group[i] = (Range){faces.padded_count, 0};
                faces.padded_count +=
                    (count + FACE_ALIGNMENT - 1) / FACE_ALIGNMENT * FACE_ALIGNMENT;
            }
        }
    }
    faces.faces = NEW(Face, faces.padded_count);
    visit_faces(domain, groups, &faces);
    for (const Range *group = groups; group < groups + group_count; group++)
        for (local_index face = group->first + group->count; face % FACE_ALIGNMENT; face++)
            faces.faces[face] = faces.faces[face - 1];
    free(groups);
    return faces;
}

void faces_free(Faces *faces) {
    free(faces->faces);
    free(faces->of_side);
    *faces = (Faces){};
}
