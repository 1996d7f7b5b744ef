"""One Gibbs sweep over a shard, given each topic's word probabilities.

A token's state is one number, its *cell*: (which of its sentence's windows) << bits | topic. A window's topic counts
take 1 << bits places, so a cell is also the token's offset from the counts of its sentence's first window.

A draw has two stages. The first draws the topic, weighing a *trio* of windows at once, and the second one window of
that trio. That takes a third of the running sums that cell by cell would. Windows of weight 0 fill up the last trio.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from graphaspect.lda.draws import STEP, helper, log, scramble, uniform
from graphaspect.lda.layout import Layout
from graphaspect.runtime.arrays import Floats, Ints
from graphaspect.runtime.kernel import kernel
from graphaspect.runtime.lanes import (
    LANES,
    add_at,
    aligned_zeros,
    load,
    prefetch,
    read_columns,
    spread,
    store,
    where,
    write_columns,
)

Cells = NDArray[np.uint16]  # laid out as `Layout.words`
UNASSIGNED = 0xFFFF


def topic_bits(topics: int) -> int:
    return (max(topics, LANES) - 1).bit_length()


def resample(layout: Layout, cells: Cells, phi: Floats, window: int, beta: float, gamma: float, salt: int) -> float:
    """Draw each token's cell anew. The result is the log-likelihood of the words, each given the other tokens' cells.

    `phi` is [word, topic], numbered as in the layout, with LANES spare rows at its end.
    """
    bits = topic_bits(phi.shape[1])
    window_topics = aligned_zeros((layout.window_count + window) << bits)
    padded = -(-window // 3) * 3
    sizes = padded << bits, padded << bits, 1 << bits, window, window, padded
    scratch, likelihood = tuple(aligned_zeros(size * LANES) for size in sizes), np.zeros(LANES, np.float32)
    _sweep(layout, cells, phi, window_topics, scratch, likelihood, window, bits, beta, gamma, salt)
    return float(likelihood.sum())


@helper
def _count_window_topics(layout: Layout, block: int, cells: Cells, bits: int, counts: Floats) -> None:
    for row in range(len(counts) // LANES):
        store(counts, row, spread(0.0))
    for batch in range(layout.block_starts[block], layout.block_starts[block + 1]):
        first = load(layout.first_windows, batch) << bits
        for step in range(layout.batch_starts[batch], layout.batch_starts[batch + 1]):
            cell = load(cells, step)
            add_at(counts, where(cell == UNASSIGNED, layout.window_count << bits, first + cell), 1)


@kernel()
def count_word_topics(layout: Layout, cells: Cells, bits: int, counts: Ints) -> None:
    """Add to counts[word, topic], whose first row is spare."""
    for step in range(len(cells)):
        word, topic = load(layout.words, step), load(cells, step) & ((1 << bits) - 1)
        add_at(counts, where(word == 0, 0, word * counts.shape[1] + topic), 1)


@kernel()
def count_sentence_topics(layout: Layout, cells: Cells, bits: int, counts: NDArray[np.unsignedinteger]) -> None:
    """Add to counts[sentence, topic], whose last row is spare."""
    for batch in range(len(layout.sentences)):
        first = load(layout.sentences, batch) * counts.shape[1]
        for step in range(layout.batch_starts[batch], layout.batch_starts[batch + 1]):
            cell = load(cells, step)
            add_at(counts, where(cell == UNASSIGNED, counts.size - 1, first + (cell & ((1 << bits) - 1))), 1)


@helper
def _in_window(cell: Any, k: int, bits: int) -> Any:
    return where(cell >> bits == k, 1.0, 0.0)


@helper
def _recounted(count: Any, enters: Any, entering: Any, leaves: Any, leaving: Any) -> Any:
    count = where(enters, count + entering, count)
    return where(leaves, count - leaving, count)


@helper
def _weigh_topics(
    scratch: tuple[Floats, ...], new: Any, old: Any, window: int, bits: int, topics: int, gamma: float
) -> Any:
    """Count a token in cell `new` and one out of `old`, and sum up the weights of each trio's topics."""
    n_kj, cumulative, phi_j, _, _, weights = scratch
    new_topic, old_topic = new & ((1 << bits) - 1), old & ((1 << bits) - 1)
    total = spread(0.0)
    for k in range(0, window, 3):
        w0, w1, w2 = load(weights, k), load(weights, k + 1), load(weights, k + 2)
        in0, in1, in2 = _in_window(new, k, bits), _in_window(new, k + 1, bits), _in_window(new, k + 2, bits)
        out0, out1, out2 = _in_window(old, k, bits), _in_window(old, k + 1, bits), _in_window(old, k + 2, bits)
        prior = (w0 + w1 + w2) * gamma
        for j in range(topics):
            enters, leaves = new_topic == j, old_topic == j
            cell0, cell1, cell2 = (k << bits) + j, (k + 1 << bits) + j, (k + 2 << bits) + j
            n0 = _recounted(load(n_kj, cell0), enters, in0, leaves, out0)
            n1 = _recounted(load(n_kj, cell1), enters, in1, leaves, out1)
            n2 = _recounted(load(n_kj, cell2), enters, in2, leaves, out2)
            store(n_kj, cell0, n0)
            store(n_kj, cell1, n1)
            store(n_kj, cell2, n2)
            total += load(phi_j, j) * ((prior + w0 * n0) + (w1 * n1 + w2 * n2))
            store(cumulative, cell0, total)
    return total


@helper
def _draw_cell(
    scratch: tuple[Floats, ...], target: Any, fraction: Any, window: int, bits: int, topics: int, gamma: float
) -> Any:
    """The first trio and topic whose running sum reaches `target`, and the window at `fraction` of their weight."""
    n_kj, cumulative, _, _, _, weights = scratch
    cell = spread(0)
    n0 = n1 = n2 = w0 = w1 = w2 = spread(0.0)
    for k in range((window - 1) // 3 * 3, -1, -3):
        reached = load(cumulative, (k << bits) + topics - 1) >= target
        w0 = where(reached, load(weights, k), w0)
        w1 = where(reached, load(weights, k + 1), w1)
        w2 = where(reached, load(weights, k + 2), w2)
        for first in range((k << bits) + topics - 1, (k << bits) - 1, -1):
            reached = load(cumulative, first) >= target
            cell = where(reached, first, cell)
            n0 = where(reached, load(n_kj, first), n0)
            n1 = where(reached, load(n_kj, first + (1 << bits)), n1)
            n2 = where(reached, load(n_kj, first + (2 << bits)), n2)
    one = w0 * (n0 + gamma)
    two = one + w1 * (n1 + gamma)
    within = fraction * (two + w2 * (n2 + gamma))
    return cell + where(two < within, 2 << bits, where(one < within, 1 << bits, 0))


@kernel()
def _sweep(
    layout: Layout,
    cells: Cells,
    phi: Floats,
    window_topics: Floats,
    scratch: tuple[Floats, ...],
    likelihood: Floats,
    window: int,
    bits: int,
    beta: float,
    gamma: float,
    salt: int,
) -> None:
    # Rows of lanes, named as in the paper: tokens of window k on topic j (by cell), of the sentence in window k, and
    # of window k in all. phi_j is the present word's probability in topic j, and a window's weight is
    # the factor of p(j, k) that doesn't depend on j.
    n_kj, _, phi_j, n_sk, n_k, weights = scratch
    topics, block = phi.shape[1], 0
    for batch in range(len(layout.sentences)):
        if batch == layout.block_starts[block]:
            _count_window_topics(layout, block, cells, bits, window_topics)
            block += 1
        start, stop = layout.batch_starts[batch], layout.batch_starts[batch + 1]
        first = load(layout.first_windows, batch) << bits
        for cell in range(0, window << bits, LANES):
            read_columns(window_topics, first + cell, n_kj, cell)
        for k in range(window):
            in_window = in_sentence = spread(0.0)
            for j in range(topics):
                in_window += load(n_kj, (k << bits) + j)
            for step in range(start, stop):
                in_sentence += _in_window(load(cells, step), k, bits)
            store(n_k, k, in_window)
            store(n_sk, k, in_sentence)

        counter = scramble(load(layout.streams, batch) ^ salt)
        new: Any = spread(UNASSIGNED)
        for step in range(start, stop):
            # A step counts the token before in its new cell, takes this one out of its old, and weighs each cell.
            word, old = load(layout.words, step), load(cells, step)
            for j in range(0, topics, LANES):
                read_columns(phi, word * topics + j, phi_j, j)
            # A rare word's row is far from the cache, so the next step's rows are sent for now.
            next_word = load(layout.words, min(step + 1, len(cells) - 1))
            for j in range(0, topics, LANES):
                prefetch(phi, next_word * topics + j)

            sentence_total = spread(0.0)
            for k in range(window):
                change = _in_window(new, k, bits) - _in_window(old, k, bits)
                in_window, in_sentence = load(n_k, k) + change, load(n_sk, k) + change
                store(n_k, k, in_window)
                store(n_sk, k, in_sentence)
                sentence_total += in_sentence + beta
                store(weights, k, (in_sentence + beta) / (in_window + topics * gamma))
            total = _weigh_topics(scratch, new, old, window, bits, topics, gamma)

            counter += 2 * STEP
            drawn = _draw_cell(scratch, uniform(counter) * total, uniform(counter + STEP), window, bits, topics, gamma)
            new = where(word == 0, UNASSIGNED, drawn)
            store(cells, step, new)
            store(likelihood, 0, load(likelihood, 0) + where(word == 0, 0.0, log(total / sentence_total)))

        for cell in range(0, window << bits, LANES):
            write_columns(window_topics, first + cell, n_kj, cell)
        add_at(window_topics, where(new == UNASSIGNED, layout.window_count << bits, first + new), 1)
