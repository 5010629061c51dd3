#include "solver/case/formula/graph.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"

enum { TABLE_SIZE = 2 * MAX_NODES, LARGEST_PRODUCT = 64 };

typedef struct {
    uint64_t words[5];
} Content;

static Content content_of(const Node *node) {
    Content content = {{node->operation, (uint64_t)node->operands[0], (uint64_t)node->operands[1],
                        (uint64_t)node->operands[2]}};
    memcpy(&content.words[4], &node->number, sizeof node->number);
    return content;
}

static int find_or_add(Graph *graph, Node node) {
    if (!graph->nodes) {
        graph->nodes = NEW(Node, MAX_NODES);
        graph->table = NEW(int, TABLE_SIZE);
    }
    Content content = content_of(&node);
    uint64_t hash = 0;
    for (size_t at = 0; at < COUNT_OF(content.words); at++)
        hash = (hash ^ hash >> 32 ^ content.words[at]) * 0x9E3779B97F4A7C15U;
    size_t slot = (hash >> 49) % TABLE_SIZE;
    for (; graph->table[slot]; slot = (slot + 1) % TABLE_SIZE) {
        Content other = content_of(&graph->nodes[graph->table[slot] - 1]);
        if (memcmp(&content, &other, sizeof content) == 0)
            return graph->table[slot] - 1;
    }
    if (graph->count == MAX_NODES) {
        graph->overflowed = true;
        return 0;
    }
    graph->nodes[graph->count++] = node;
    graph->table[slot] = graph->count;
    return graph->count - 1;
}

int graph_number(Graph *graph, double number) {
    return find_or_add(graph, (Node){.operation = OP_NUMBER, .number = number});
}

// By squaring, so that x^2 is x * x to the last bit.
static int whole_power(Graph *graph, int base, int exponent) {
    if (exponent < 0)
        return graph_apply(graph, OP_DIVIDE, graph_number(graph, 1),
                           whole_power(graph, base, -exponent), 0);
    if (exponent <= 1)
        return exponent ? base : graph_number(graph, 1);
    int root = whole_power(graph, base, exponent / 2);
    int square = graph_apply(graph, OP_MULTIPLY, root, root, 0);
    return exponent % 2 ? graph_apply(graph, OP_MULTIPLY, square, base, 0) : square;
}

int graph_apply(Graph *graph, Operation operation, int first, int second, int third) {
    if (operation == OP_POWER && graph->nodes[second].operation == OP_NUMBER) {
        double exponent = graph->nodes[second].number;
        if (exponent == 0.5)
            return graph_apply(graph, OP_SQRT, first, 0, 0);
        if (exponent == floor(exponent) && fabs(exponent) <= (double)LARGEST_PRODUCT)
            return whole_power(graph, first, (int)exponent);
    }
    const int given[3] = {first, second, third};
    Node node = {.operation = operation, .inputs = operation <= OP_T ? 1U << operation : 0};
    double numbers[3] = {};
    for (int at = 0; at < 3 && at < operand_count(operation); at++) {
        node.operands[at] = given[at];
        node.inputs |= graph->nodes[given[at]].inputs;
        numbers[at] = graph->nodes[given[at]].number;
    }
    if (node.inputs)
        return find_or_add(graph, node);
    double result = 0;
    operation_apply(operation, 1, &numbers[0], &numbers[1], &numbers[2], &result);
    return graph_number(graph, result);
}

bool *graph_needed(const Graph *graph, int root_count, const int *roots) {
    bool *needed = NEW(bool, graph->count);
    for (int at = 0; at < root_count; at++)
        needed[roots[at]] = true;
    for (int index = graph->count - 1; index >= 0; index--) {
        const Node *node = &graph->nodes[index];
        for (int at = 0; needed[index] && at < operand_count(node->operation); at++)
            needed[node->operands[at]] = true;
    }
    return needed;
}

void graph_free(Graph *graph) {
    free(graph->nodes);
    free(graph->table);
}
