// Differentiates a formula by the chain rule. NO_NODE stands for a slope of 0.
#include <math.h>
#include <stdlib.h>

#include "solver/base/memory.h"
#include "solver/case/formula/graph.h"

static int unary(Graph *graph, Operation operation, int a) {
    return a == NO_NODE ? NO_NODE : graph_apply(graph, operation, a, 0, 0);
}

static int plus(Graph *graph, int a, int b) {
    return a == NO_NODE ? b : b == NO_NODE ? a : graph_apply(graph, OP_ADD, a, b, 0);
}

static int minus(Graph *graph, int a, int b) {
    return plus(graph, a, unary(graph, OP_NEGATE, b));
}

static int times(Graph *graph, int a, int b) {
    int one = graph_number(graph, 1);
    return a == NO_NODE || b == NO_NODE ? NO_NODE
           : a == one                   ? b
           : b == one                   ? a
                                        : graph_apply(graph, OP_MULTIPLY, a, b, 0);
}

static int over(Graph *graph, int a, int b) {
    return a == NO_NODE ? NO_NODE : graph_apply(graph, OP_DIVIDE, a, b, 0);
}

static int or_zero(Graph *graph, int a) {
    return a == NO_NODE ? graph_number(graph, 0) : a;
}

static int either(Graph *graph, int condition, int a, int b) {
    return graph_apply(graph, OP_SELECT, condition, or_zero(graph, a), or_zero(graph, b));
}

// The slope of f, a function of a alone, over that of a.
static int outer_slope(Graph *graph, Operation operation, int f, int a) {
    int one = graph_number(graph, 1);
    switch (operation) {
    case OP_NEGATE:
        return graph_number(graph, -1);
    case OP_ABS:
        return unary(graph, OP_SIGN, a);
    case OP_SQRT:
        return over(graph, graph_number(graph, 0.5), f);
    case OP_EXP:
        return f;
    case OP_LOG:
        return over(graph, one, a);
    case OP_SIN:
        return unary(graph, OP_COS, a);
    case OP_COS:
        return unary(graph, OP_NEGATE, unary(graph, OP_SIN, a));
    case OP_TAN:
        return plus(graph, one, times(graph, f, f));
    case OP_ASIN:
    case OP_ACOS:
        return over(graph, graph_number(graph, operation == OP_ASIN ? 1 : -1),
                    unary(graph, OP_SQRT, minus(graph, one, times(graph, a, a))));
    case OP_ATAN:
        return over(graph, one, plus(graph, one, times(graph, a, a)));
    case OP_SINH:
        return unary(graph, OP_COSH, a);
    case OP_COSH:
        return unary(graph, OP_SINH, a);
    case OP_TANH:
        return minus(graph, one, times(graph, f, f));
    case OP_ERF:
        return over(graph, graph_number(graph, M_2_SQRTPI),
                    unary(graph, OP_EXP, times(graph, a, a)));
    default:
        return NO_NODE;
    }
}

static int slope_of(Graph *graph, int f, const int *slopes) {
    Node node = graph->nodes[f];
    int a = node.operands[0];
    int b = node.operands[1];
    int da = slopes[a];
    int db = slopes[b];
    switch (node.operation) {
    case OP_ADD:
        return plus(graph, da, db);
    case OP_SUBTRACT:
        return minus(graph, da, db);
    case OP_MULTIPLY:
        return plus(graph, times(graph, da, b), times(graph, a, db));
    case OP_DIVIDE:
        return over(graph, minus(graph, da, times(graph, f, db)), b);
    case OP_POWER: {
        int lower = graph_apply(graph, OP_POWER, a, minus(graph, b, graph_number(graph, 1)), 0);
        return plus(graph, times(graph, times(graph, b, lower), da),
                    times(graph, times(graph, f, unary(graph, OP_LOG, a)), db));
    }
    case OP_MOD:
        return minus(graph, da, times(graph, db, unary(graph, OP_FLOOR, over(graph, a, b))));
    case OP_MIN:
    case OP_MAX:
        return either(graph, graph_apply(graph, OP_EQUAL, f, a, 0), da, db);
    case OP_ATAN2:
        return over(graph, minus(graph, times(graph, b, da), times(graph, a, db)),
                    plus(graph, times(graph, a, a), times(graph, b, b)));
    case OP_SELECT:
        return either(graph, a, db, slopes[node.operands[2]]);
    default:
        return times(graph, outer_slope(graph, node.operation, f, a), da);
    }
}

int graph_derivative(Graph *graph, int node, Operation input) {
    bool *needed = graph_needed(graph, 1, &node);
    int *slopes = NEW(int, node + 1);
    for (int index = 0; index <= node; index++) {
        bool varies = needed[index] && graph->nodes[index].inputs & 1U << input;
        slopes[index] = !varies                                  ? NO_NODE
                        : graph->nodes[index].operation == input ? graph_number(graph, 1)
                                                                 : slope_of(graph, index, slopes);
    }
    int slope = or_zero(graph, slopes[node]);
    free(slopes);
    free(needed);
    return slope;
}
