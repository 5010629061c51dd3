// Each field keeps the conditions that it came with, so the folder is one that a run can start
// from.
#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"
#include "solver/coupled/io/output.h"
#include "solver/files/draft.h"
#include "solver/files/ordering.h"

enum { FLUX = QUANTITY_COUNT }; // written like a quantity

typedef struct {
    global_index id;
    double flux;
    Vector3 velocity; // this and the next on a patch only
    double scalars[QUANTITY_COUNT - 1];
} FaceRow;

// A file is pieces in turn: text from rank 0, values from all ranks, text, and so on.
typedef struct {
    const Solver *solver;
    bool leads, binary;
    const CellRow *cells;
    const FaceRow *faces;
    size_t cell_count, face_count;
    Text text;
    size_t *ends; // of the pieces so far
    size_t piece_count;
    Error *error;
} Writer;

static FaceRow face_row(const Solver *solver, local_index cell, int side) {
    const Volumes *volumes = &solver->volumes;
    size_t link = volumes->domain.link_start[cell] + (size_t)side;
    local_index face = volumes->face_of_side[link];
    FaceRow row = {.id = solver->foam_faces[link]};
    if (face >= 0) {
        const local_index *cells = volumes->inner[face].cells;
        int twin = cell_sides(mesh_cell(&volumes->domain.mesh, cell))[side].twin;
        bool first = cells[0] == cell && (cells[1] != cell || side < twin);
        row.flux = first ? solver->inner_flux[face] : -solver->inner_flux[face];
    } else if (face != NO_FACE) {
        row.flux = solver->outer_flux[~face];
        row.velocity = outer_velocities(solver)[~face];
        for (int quantity = PRESSURE; quantity < quantity_count(solver->steady); quantity++)
            row.scalars[quantity - PRESSURE] = solver->variables[quantity].outer[~face];
    }
    return row;
}

static FaceRow *face_rows_in_order(const Solver *solver, size_t *sorted_count) {
    const Domain *domain = &solver->volumes.domain;
    size_t sides = domain->link_start[domain->owned_count];
    size_t count = 0;
    for (size_t link = 0; link < sides; link++)
        count += solver->foam_faces[link] != NOT_THE_OWNER;
    FaceRow *rows = NEW(FaceRow, count);
    global_index *ids = NEW(global_index, count);
    size_t at = 0;
    for (local_index cell = 0; cell < domain->owned_count; cell++) {
        for (int side = 0; side < domain_side_count(domain, cell); side++) {
            if (solver->foam_faces[domain->link_start[cell] + (size_t)side] == NOT_THE_OWNER)
                continue;
            rows[at] = face_row(solver, cell, side);
            ids[at] = rows[at].id;
            at++;
        }
    }
    Ordering ordering = ordering_create(solver->comm, count, ids);
    FaceRow *sorted = ordering_apply(&ordering, rows, sizeof *rows);
    *sorted_count = ordering.count;
    ordering_free(&ordering);
    free(ids);
    free(rows);
    return sorted;
}

#define SAY(writer, ...)                                                                           \
    ((writer)->leads ? (void)fprintf((writer)->text.stream, __VA_ARGS__) : (void)0)

static void end_piece(Writer *writer) {
    writer->ends[writer->piece_count++] = text_piece(&writer->text).size;
}

static void put_item(Writer *writer, int width, const double *values) {
    FILE *stream = writer->text.stream;
    if (writer->binary) {
        fwrite(values, sizeof *values, (size_t)width, stream);
        return;
    }
    for (int at = 0; at < width; at++) {
        char text[32]; // printf is much slower once PETSc's Fortran library has added conversions
        strfromd(text, sizeof text, "%.17g", values[at]);
        fputs(at > 0 ? " " : width > 1 ? "(" : "", stream);
        fputs(text, stream);
    }
    fputs(width > 1 ? ")\n" : "\n", stream);
}

// OpenFOAM reads no parentheses after an empty binary list.
static void open_list(Writer *writer, int width, int64_t count) {
    SAY(writer, "List<%s> %lld\n%s",
        width == 1   ? "scalar"
        : width == 3 ? "vector"
        : width == 6 ? "symmTensor"
                     : "tensor",
        (long long)count,
        !writer->binary ? "(\n"
        : count > 0     ? "("
                        : "");
}

static void close_list(Writer *writer, int64_t count) {
    SAY(writer, "%s", !writer->binary || count > 0 ? ")" : "");
}

static void copy_list(Writer *writer, const ListPlace *place) {
    Lexer lexer;
    ListReader list = list_reopen(place, &lexer, writer->error);
    open_list(writer, list.width, list.count);
    for (int64_t at = 0; at < list.count && lexer_ok(&lexer); at++) {
        double item[9];
        list_reals(&list, item);
        put_item(writer, list.width, item);
    }
    close_list(writer, list.count);
    lexer_close(&lexer);
}

static void copy_entry(Writer *writer, const Entry *entry, int indent) {
    if (!writer->leads || !entry)
        return;
    SAY(writer, entry->is_pattern ? "%*s\"%s\"%s" : "%*s%s%s", indent, "", entry->key,
        entry->is_dictionary ? " {\n" : "");
    for (size_t at = 0; at < entry->count; at++) {
        if (entry->is_dictionary) {
            copy_entry(writer, &entry->entries[at], indent + 4);
            continue;
        }
        const Token *token = &entry->tokens[at];
        SAY(writer, token->kind == TOKEN_STRING ? " \"%s\"" : " %s",
            token->list ? "" : token->text);
        if (token->list)
            copy_list(writer, token->list);
    }
    SAY(writer, "%*s%s\n", entry->is_dictionary ? indent : 0, "", entry->is_dictionary ? "}" : ";");
}

// Of the cells if `faces` is false.
static void put_values(Writer *writer, int quantity, bool faces, global_index first,
                       int64_t count) {
    int width = quantity_width(quantity);
    SAY(writer, " nonuniform ");
    open_list(writer, width, count);
    end_piece(writer);
    for (const CellRow *row = writer->cells; !faces && row < writer->cells + writer->cell_count;
         row++)
        put_item(writer, width,
                 quantity == VELOCITY ? row->velocity.at : &row->scalars[quantity - PRESSURE]);
    // The rows' ids have no gaps.
    global_index start = writer->face_count > 0 ? writer->faces->id : 0;
    for (global_index at = first > start ? first - start : 0;
         faces && at < (global_index)writer->face_count && start + at < first + count; at++) {
        const FaceRow *row = &writer->faces[at];
        put_item(writer, width,
                 quantity == FLUX       ? &row->flux
                 : quantity == VELOCITY ? row->velocity.at
                                        : &row->scalars[quantity - PRESSURE]);
    }
    end_piece(writer);
    close_list(writer, count);
    SAY(writer, ";\n");
}

// Macros are written expanded, so nothing would refer to it.
static bool is_variable(const Writer *writer, const Entry *entry) {
    return entry->usage == USAGE_UNREAD &&
           foam_is_macro_source(&writer->solver->steady->files, entry);
}

static void put_patch(Writer *writer, int quantity, const SteadyPatch *patch) {
    const Entry *given = quantity == FLUX ? nullptr : patch->conditions[quantity].entry;
    bool constrained = foam_patch_constrains(patch->foam);
    SAY(writer, "    %s\n    {\n", patch->name);
    if (!given)
        SAY(writer, "        type %s;\n", constrained ? patch->foam->type : "calculated");
    for (size_t at = 0; given && at < given->count; at++)
        if (strcmp(given->entries[at].key, "value") != 0 &&
            !is_variable(writer, &given->entries[at]))
            copy_entry(writer, &given->entries[at], 8);
    if (quantity == FLUX ? strcmp(patch->foam->type, "empty") != 0 : !constrained) {
        SAY(writer, "        value");
        put_values(writer, quantity, true, patch->foam->first_face, patch->foam->face_count);
    }
    SAY(writer, "    }\n");
}

static bool write_field(Writer *writer, const char *folder, int quantity, global_index faces) {
    const Steady *steady = writer->solver->steady;
    const char *name = quantity == FLUX ? "phi" : quantity_name(steady, quantity);
    text_open(&writer->text);
    writer->piece_count = 0;
    SAY(writer,
        "FoamFile\n{\n    version 2.0;\n    format %s;\n    arch \"%s;label=32;scalar=64\";\n    "
        "class %s;\n    object %s;\n}\n\n",
        writer->binary ? "binary" : "ascii", __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? "MSB" : "LSB",
        quantity == FLUX       ? "surfaceScalarField"
        : quantity == VELOCITY ? "volVectorField"
                               : "volScalarField",
        name);
    if (quantity == FLUX)
        SAY(writer, "dimensions [0 3 -1 0 0 0 0];\noriented oriented;\n");
    else
        copy_entry(writer, foam_find(steady->field_files[quantity], "dimensions"), 0);
    SAY(writer, "\ninternalField");
    global_index inner_faces = steady->patch_count > 0 ? steady->patches->foam->first_face : faces;
    put_values(writer, quantity, quantity == FLUX, 0,
               quantity == FLUX ? inner_faces : writer->solver->volumes.domain.mesh.global_cells);
    SAY(writer, "\nboundaryField\n{\n");
    for (int at = 0; at < steady->patch_count; at++)
        put_patch(writer, quantity, &steady->patches[at]);
    SAY(writer, "}\n");
    end_piece(writer);

    Piece *pieces = NEW(Piece, writer->piece_count);
    for (size_t at = 0, start = 0; at < writer->piece_count; start = writer->ends[at++])
        pieces[at] = (Piece){writer->text.bytes + start, writer->ends[at] - start};
    bool written = pieces_write(writer->solver->comm, folder, name, writer->piece_count, pieces,
                                writer->error);
    free(pieces);
    text_free(&writer->text);
    return written;
}

bool foam_write(Solver *solver, const char *folder, int64_t step, Error *error) {
    const Steady *steady = solver->steady;
    char *path =
        format_text("%s/%.12g", folder, steady->start_time + (double)step * steady->time_step);
    Writer writer = {.solver = solver,
                     .leads = comm_rank(solver->comm) == 0,
                     .binary = steady->writes_binary,
                     .ends = NEW(size_t, 2 * steady->patch_count + 3),
                     .error = error};
    create_output_subdirectory(solver->comm, folder, strrchr(path, '/') + 1, error);
    CellRow *cells = cell_rows_in_order(solver, &writer.cell_count);
    FaceRow *faces = face_rows_in_order(solver, &writer.face_count);
    writer.cells = cells;
    writer.faces = faces;
    global_index face_count = comm_sum(solver->comm, (global_index)writer.face_count);
    bool written =
        all_succeeded(solver->comm, error) && write_field(&writer, path, FLUX, face_count);
    for (int quantity = 0; written && quantity < quantity_count(steady); quantity++)
        written = write_field(&writer, path, quantity, face_count);
    free(faces);
    free(cells);
    free(writer.ends);
    free(path);
    return written;
}
