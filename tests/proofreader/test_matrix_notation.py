"""Matrices written by their entries, Kronecker products, and a few more ways to write a product or a sum."""

import pytest

import dpmath as dp


def statuses(*formulas):
    return [
        each.status
        for each in dp.proofread("".join(f"$${each}$$\n\n" for each in formulas))
        if each.continues
    ]


@pytest.mark.parametrize(
    "page",
    [
        (r"s = w^T C w = \sum_r \sum_u c_{ru} w_r w_u",),
        (r"s = (C w)^T C w = \sum_r (C w)_r^2 = \sum_r (\sum_u c_{ru} w_u)^2",),
        (r"s = (C F)_{ij} = \sum_k c_{ik} f_{kj}",),
        (r"s = (C F)_{ij} = \sum_{k=1}^m c_{ik} f_{kj}",),
        (r"s = \mathrm{tr}(C F) = \sum_i (C F)_{ii} = \sum_{i,j} c_{ij} f_{ji}",),
        (r"s = \frac{\partial}{\partial w_i} w^T C w = \sum_j (c_{ij} + c_{ji}) w_j = ((C + C^T) w)_i",),
        (r"s = \sum_u a_u b_u + \sum_t a_t b_t = 2 \sum_u a_u b_u",),
        (r"s = \mathrm{vec}(C W F) = (F^T \otimes C) \mathrm{vec}(W)",),
        (r"s = (C \otimes F)(G \otimes R) = C G \otimes F R",),
        (r"s = |V \otimes S| = |V|^n |S|^p",),
        (r"s = \mathrm{vec}(W)^T (V \otimes S)^{-1} \mathrm{vec}(W) = \mathrm{tr}(V^{-1} W^T S^{-1} W)",),
        (r"s = 3 u_1 v_1 u_2 v_2 \cdots u_m v_m = 3 \prod_{i=1}^m u_i v_i",),
        (r"s = \frac{p(w | c) p(c)}{p(w)} = \frac{p(w | c) p(c)}{\int_c p(w | c) p(c) dc}",),
        (r"s = \begin{cases} u \qquad & (u > 0) \\ -u \qquad & (u \le 0) \end{cases} = |u|",),
        (r"p(M | w) \propto \frac{c^m}{m!} \binom{m}{w} \propto \frac{c^m}{(m - w)!}",),
    ],
)
def test_a_right_step_holds(page):
    found = statuses(*page)
    assert found and set(found) <= {"proved", "checked"}


@pytest.mark.parametrize(
    "chain",
    [
        r"s = u^T C w = \sum_i \sum_j C_{ji} u_i w_j",
        r"s = (C F)_{ij} = \sum_k c_{ik} f_{jk}",
        r"s = \sum_i (C F)_{ii} = \sum_{i,j} c_{ij} f_{ij}",
        r"s = (C \otimes F)^T = F^T \otimes C^T",
        r"s = \mathrm{vec}(C W F) = (C \otimes F^T) \mathrm{vec}(W)",
    ],
)
def test_a_wrong_order_is_found(chain):
    assert statuses(chain) == ["refuted"]


def test_a_product_of_unknown_things_is_not_taken_for_one_of_numbers():
    assert statuses(r"s = u \otimes v = v \otimes u") == ["unread"]
