#include "solver/scheme/discretisation.h"

#include <stdlib.h>

#include "solver/base/collective.h"
#include "solver/base/memory.h"
#include "solver/domain/partition.h"
#include "solver/mesh/load.h"
#include "solver/scheme/balance.h"

bool discretisation_load(MPI_Comm comm, const MeshSource *source, PartitionMethod method,
                         Discretisation *discretisation, Timer *timer, Error *error) {
    *discretisation = (Discretisation){};
    Mesh *mesh = &discretisation->domain.mesh;
    timer_enter(timer, REGION_MESH);
    if (!mesh_load(comm, source, mesh, error))
        return false;
    geometry_supports(mesh, source->file ? source->file : "the box", error);
    if (!all_succeeded(comm, error))
        return false;
    discretisation->mesh_hash = mesh_hash(comm, mesh); // before ranks are written into the records

    timer_enter(timer, REGION_PARTITION);
    if (method != PARTITION_STRIPES && partition_is_weighted(mesh, comm_size(comm)))
        discretisation->as_loaded = mesh_copy(mesh);
    if (!mesh_partition(comm, mesh, method, nullptr, error))
        return false;
    discretisation->domain = domain_create(comm, *mesh);
    return true;
}

Geometry discretisation_rules(const Domain *domain, const Scheme *scheme, double viscous_length,
                              const BoundaryCondition *conditions, StencilRules *rules) {
    bool *solid = NEW(bool, domain->mesh.boundary_count);
    bool *open = NEW(bool, domain->mesh.boundary_count);
    for (int boundary = 0; boundary < domain->mesh.boundary_count; boundary++) {
        BoundaryType type = conditions[boundary].type;
        solid[boundary] = type == BOUNDARY_WALL || type == BOUNDARY_SLIP_WALL;
        open[boundary] = !boundary_is_closed(type);
    }
    *rules = (StencilRules){scheme_sector_degree(scheme),
                            scheme->gradients == GRADIENTS_GREEN_GAUSS, open, viscous_length};
    Geometry geometry = geometry_create(domain->mesh.dimension, scheme->order - 1,
                                        walls_gather(domain, solid, WALL_FACES));
    free(solid);
    return geometry;
}

static void free_rules(Discretisation *discretisation) {
    free((void *)discretisation->rules.open);
    geometry_free(&discretisation->geometry);
}

bool discretisation_balance(Discretisation *discretisation, const Scheme *scheme,
                            double viscous_length, const BoundaryCondition *conditions,
                            Timer *timer, Error *error) {
    Domain *domain = &discretisation->domain;
    Mesh *mesh = &discretisation->as_loaded;
    timer_enter(timer, REGION_OPERATORS);
    discretisation->geometry =
        discretisation_rules(domain, scheme, viscous_length, conditions, &discretisation->rules);
    if (mesh->global_cells == 0)
        return true;
    double *costs = costs_if_uneven(domain, &discretisation->geometry, discretisation->rules);
    timer_enter(timer, REGION_PARTITION);
    MPI_Comm comm = domain->comm;
    bool divided = costs && mesh_partition(comm, mesh, PARTITION_GRAPH, costs, error);
    if (divided) {
        free_rules(discretisation);
        domain_free(domain);
        *domain = domain_create(comm, *mesh);
        discretisation->geometry = discretisation_rules(domain, scheme, viscous_length, conditions,
                                                        &discretisation->rules);
    } else {
        mesh_free(mesh);
    }
    *mesh = (Mesh){};
    bool succeeded = divided || !costs;
    free(costs);
    return succeeded;
}

void discretisation_build(Discretisation *discretisation, Timer *timer) {
    Domain *domain = &discretisation->domain;
    timer_enter(timer, REGION_OPERATORS);
    discretisation->operators =
        operators_build(domain, &discretisation->geometry, discretisation->rules);
    discretisation->operator_hash = hash_total(domain->comm, discretisation->operators.hash);
    discretisation->faces = faces_list(domain);
}

void discretisation_free(Discretisation *discretisation) {
    faces_free(&discretisation->faces);
    operators_free(&discretisation->operators);
    free_rules(discretisation);
    mesh_free(&discretisation->as_loaded);
    domain_free(&discretisation->domain);
}
