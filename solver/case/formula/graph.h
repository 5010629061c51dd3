// Formulas as a graph of operations, in which a value that several formulas need is found once.
#pragma once

#include <stddef.h>

#include "solver/base/vector3.h"

enum { MAX_NODES = 16384, NO_NODE = -1 };

typedef enum {
    OP_X,
    OP_Y,
    OP_Z,
    OP_T,
    OP_NUMBER,
    // One operand.
    OP_NEGATE,
    OP_ABS,
    OP_SIGN,
    OP_FLOOR,
    OP_CEIL,
    OP_SQRT,
    OP_EXP,
    OP_LOG,
    OP_SIN,
    OP_COS,
    OP_TAN,
    OP_ASIN,
    OP_ACOS,
    OP_ATAN,
    OP_SINH,
    OP_COSH,
    OP_TANH,
    OP_ERF,
    // Two.
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_POWER,
    OP_MOD,
    OP_MIN,
    OP_MAX,
    OP_ATAN2,
    OP_LESS,
    OP_AT_MOST,
    OP_EQUAL,
    OP_UNEQUAL,
    // Three: the second if the first is not 0, else the third.
    OP_SELECT,
} Operation;

static inline int operand_count(Operation operation) {
    return operation <= OP_NUMBER ? 0 : operation < OP_ADD ? 1 : operation < OP_SELECT ? 2 : 3;
}

typedef struct {
    Operation operation;
    int operands[3]; // earlier nodes; 0 where there is none
    double number;
    unsigned inputs; // bit 1 << OP_X is set if it depends on x, and so on
} Node;

// Starts zeroed.
typedef struct {
    Node *nodes;
    int count;
    bool overflowed; // past MAX_NODES: no node handed out since then means anything
    int *table;      // hashed by content: each node's index + 1
} Graph;

// Each returns a node. Operations on numbers are done at once.
int graph_number(Graph *graph, double number);
int graph_apply(Graph *graph, Operation operation, int first, int second, int third);
// The exact derivative along OP_X, OP_Y, OP_Z or OP_T. A jump counts for nothing.
int graph_derivative(Graph *graph, int node, Operation input);

// [graph->count]: whether `roots` need each node. Release with free().
bool *graph_needed(const Graph *graph, int root_count, const int *roots);
void graph_free(Graph *graph);

// The one definition of each operation with operands. All arrays are [count].
void operation_apply(Operation operation, size_t count, const double *first, const double *second,
                     const double *third, double *results);

// The part of a graph that some results need.
typedef struct {
    Node *nodes;
    int *results; // [result_count] nodes
    int count, result_count;
} Routine;

Routine routine_create(const Graph *graph, int result_count, const int *results);
// Result r at point p goes to values[p * stride + r]. Any thread may call it.
void routine_run(const Routine *routine, size_t count, const Vector3 *positions, double time,
                 size_t stride, double *values);
void routine_free(Routine *routine);
