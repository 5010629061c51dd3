#include "solver/mesh/formats/poly_mesh.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "solver/base/collective.h"
#include "solver/foam/patches.h"

typedef struct {
    Lexer lexer;
    ListReader list;
    bool compact; // a list of faces as offsets, and then their points
} ListFile;

typedef struct {
    RawMesh *raw;
    int rank, ranks;
    FoamPatches patches;
    int patch; // of the latest face
    ListFile faces;
    ListFile offsets; // the same file again, if it is compact
    int64_t offset;
} Reader;

char *poly_mesh_at(const char *path) {
    for (int inside = 0; *path && inside < 2; inside++) {
        char *folder = format_text("%s%s", path, inside ? "/" POLY_MESH : "");
        char *owner = format_text("%s/owner", folder);
        char *found = foam_file_at(owner);
        free(owner);
        if (found) {
            free(found);
            return folder;
        }
        free(folder);
    }
    return nullptr;
}

static void open_list(const char *folder, const char *name, int width, ListFile *file,
                      Error *error) {
    char *path = format_text("%s/%s", folder, name);
    FoamFiles files = {.folder = folder};
    const Entry *header =
        lexer_open(&file->lexer, path, error) ? foam_read_header(&files, &file->lexer) : nullptr;
    file->compact = strcmp(foam_word_or(header, "class", ""), "faceCompactList") == 0;
    file->list = list_begin(&file->lexer, width);
    foam_files_free(&files);
    free(path);
}

static void close_list(ListFile *file) {
    list_end(&file->list);
    lexer_close(&file->lexer);
}

bool poly_mesh_visit_faces(const char *folder, FaceVisitor *visit, void *context, Error *error) {
    ListFile owners;
    ListFile neighbours;
    open_list(folder, "owner", 1, &owners, error);
    open_list(folder, "neighbour", 1, &neighbours, error);
    for (global_index face = 0; face < owners.list.count && lexer_ok(&owners.lexer); face++) {
        global_index cells[2] = {list_label(&owners.list), NO_CELL};
        if (face < neighbours.list.count)
            cells[1] = list_label(&neighbours.list);
        // A cell has several faces, so this also bounds the memory that a small file can ask for.
        for (int at = 0; at < 2; at++)
            if (cells[at] < -at || cells[at] >= owners.list.count)
                (void)lexer_fail(at ? &neighbours.lexer : &owners.lexer,
                                 "face %" PRId64 " cannot have the cell %" PRId64, face, cells[at]);
        if (lexer_ok(&owners.lexer))
            visit(face, cells, context);
    }
    close_list(&neighbours);
    close_list(&owners);
    return error->status == STATUS_PASSED;
}

static void read_points(const char *folder, const Reader *reader, Error *error) {
    ListFile file;
    open_list(folder, "points", 3, &file, error);
    for (global_index id = 0; id < file.list.count && lexer_ok(&file.lexer); id++) {
        RawNode node = {.id = id};
        list_reals(&file.list, node.position.at);
        if (id % reader->ranks == reader->rank)
            APPEND(reader->raw->nodes, node);
    }
    close_list(&file);
}

// Returns their number.
static int read_face_points(Reader *reader, global_index nodes[MAX_FACE_VERTICES]) {
    Lexer *lexer = &reader->faces.lexer;
    ListReader own = {};
    if (reader->faces.compact) {
        own.count = list_label(&reader->offsets.list) - reader->offset;
        reader->offset += own.count;
    } else {
        own = list_begin(lexer, 1);
    }
    if (own.count < 3 || own.count > MAX_FACE_VERTICES)
        return lexer_fail(lexer, "a face has %" PRId64 " points; it must have from 3 to %d",
                          own.count, MAX_FACE_VERTICES);
    for (int at = 0; at < own.count; at++)
        nodes[at] = list_label(reader->faces.compact ? &reader->faces.list : &own);
    return reader->faces.compact || list_end(&own) ? (int)own.count : 0;
}

static void read_face(global_index id, const global_index cells[2], void *context) {
    Reader *reader = context;
    RawMesh *raw = reader->raw;
    const FoamPatch *patches = reader->patches.items;
    while (reader->patch + 1 < reader->patches.count && patches[reader->patch + 1].first_face <= id)
        reader->patch++;
    const FoamPatch *patch = reader->patch < 0 ? nullptr : &patches[reader->patch];
    if ((cells[1] == NO_CELL) != (patch && id < patch->first_face + patch->face_count))
        error_set_at(reader->faces.lexer.error, raw->file, 0,
                     "face %" PRId64 " must have either a neighbour or a patch", id);
    global_index nodes[MAX_FACE_VERTICES];
    RawFace face = {.id = id,
                    .cells = {cells[0], cells[1]},
                    .zone = cells[1] == NO_CELL ? reader->patch : NO_ZONE,
                    .node_count = read_face_points(reader, nodes)};
    for (int at = 0; at < 2; at++)
        raw->global_cells = cells[at] < raw->global_cells ? raw->global_cells : cells[at] + 1;
    if (id % reader->ranks == reader->rank)
        face_list_add(&raw->faces, &face, nodes);
}

static void read_faces(const char *folder, Reader *reader, Error *error) {
    ListFile *faces = &reader->faces;
    open_list(folder, "faces", 1, faces, error);
    if (faces->compact) {
        open_list(folder, "faces", 1, &reader->offsets, error);
        reader->offset = list_label(&reader->offsets.list);
        for (int64_t at = 0; at < faces->list.count && lexer_ok(&faces->lexer); at++)
            list_label(&faces->list);
        list_end(&faces->list);
        faces->list = list_begin(&faces->lexer, 1);
    }
    poly_mesh_visit_faces(folder, read_face, reader, error);
    if (faces->compact)
        close_list(&reader->offsets);
    close_list(faces);
}

// The faces of two cyclic patches correspond in order.
static void pair_cyclic(const Reader *reader, const FoamPatch *patch, Error *error) {
    const char *name = foam_token(foam_require(patch->entry, "neighbourPatch", error), 0);
    const FoamPatch *other = reader->patches.items;
    const FoamPatch *end = other + reader->patches.count;
    while (other < end && strcmp(other->entry->key, name) != 0)
        other++;
    if (other == end || other == patch || other->face_count != patch->face_count) {
        (void)foam_fail(patch->entry, error, "%s needs a neighbourPatch with as many faces",
                        patch->entry->key);
        return;
    }
    if (other < patch || patch->face_count == 0)
        return;
    RawMesh *raw = reader->raw;
    APPEND(raw->pairings, (RawPairing){});
    for (global_index face = reader->rank; face < patch->face_count; face += reader->ranks)
        APPEND(raw->face_pairs, (RawPair){.master = patch->first_face + face,
                                          .copy = other->first_face + face,
                                          .pairing = (int32_t)raw->pairings.count - 1,
                                          .leading = face == 0});
}

// To a flow, an empty patch is a plane of symmetry.
static void add_zone(const Reader *reader, const FoamPatch *patch, Error *error) {
    foam_check_patch_type(patch, error);
    if (strlen(patch->entry->key) >= BOUNDARY_NAME_SIZE)
        (void)foam_fail(patch->entry, error, "a patch's name may have %d characters",
                        BOUNDARY_NAME_SIZE - 1);
    int index = raw_add_zone(reader->raw, patch->entry->key, 0);
    RawZone *zone = &reader->raw->zones.items[index];
    zone->periodic = strcmp(patch->type, "cyclic") == 0;
    zone->kind = strcmp(patch->type, "wall") == 0 ? KIND_WALL
                 : foam_patch_constrains(patch)   ? KIND_SYMMETRY
                                                  : KIND_UNKNOWN;
    if (zone->periodic)
        pair_cyclic(reader, patch, error);
}

bool poly_mesh_read(MPI_Comm comm, const char *folder, RawMesh *raw, Error *error) {
    *raw = (RawMesh){.file = folder, .dimension = 3, .cells_from_faces = true};
    Reader reader = {.raw = raw, .rank = comm_rank(comm), .ranks = comm_size(comm), .patch = -1};
    FoamFiles files = {.folder = folder};
    char *boundary = format_text("%s/boundary", folder);
    if (foam_read_patches(&files, boundary, &reader.patches, error)) {
        for (int at = 0; at < reader.patches.count; at++)
            add_zone(&reader, &reader.patches.items[at], error);
        read_points(folder, &reader, error);
        read_faces(folder, &reader, error);
    }
    free(boundary);
    foam_files_free(&files);
    return error->status == STATUS_PASSED;
}
