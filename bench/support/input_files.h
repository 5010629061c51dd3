// The files that a case reads, besides those whose content is in its settings.
#pragma once

#include <jansson.h>

#include "bench/support/digest.h"
#include "solver/case/case.h"
#include "verify/system/words.h"

// A mesh file and its companions, such as a .mapbc, or the files of a mesh directory.
Words list_mesh_files(const char *mesh_path);

// Those, and the data files of a UCNS3D or OpenFOAM directory.
Words list_input_files(const Case *settings);

// Every file in and below a directory, but for hidden ones.
Words list_files_recursively(const char *directory);

// digest_of_file, read once per path: `cache` is a JSON object.
Digest get_cached_digest(const char *path, json_t *cache);

// Of the files' content, in order, and not of their paths.
Digest compute_content_digest(const Words *paths, json_t *cache);
