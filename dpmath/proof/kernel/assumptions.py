"""What the rules take for granted. With the axioms, this is all that `proved` trusts of mathematics."""

ASSUMPTIONS: dict[str, list[str]] = {
    "Numbers": [
        "The real numbers are an ordered field, and no integer lies between $n$ and $n + 1$.",
        r"$e^{a+b} = e^a e^b > 0$. For $b > 0$, $b^x = e^{x \log b}$, and $\log$ turns products into sums "
        r"and increases. Whole powers multiply as usual, $0^0 = 1$, and $0^x = 0$ for $x > 0$.",
        r"$|x|$ is $x$ or $-x$, whichever is not negative. $3 < \pi < 4$.",
        r"For $x > 0$: $\Gamma(x) > 0$, $\Gamma(x+1) = x\,\Gamma(x)$ and $\psi(x+1) = \psi(x) + 1/x$. "
        r"Also $\Gamma(1) = 1$, $\Gamma(1/2) = \sqrt{\pi}$ and $n! = \Gamma(n+1)$.",
        r"The sum, product, quotient and chain rules of differentiation, the slopes of powers, $\exp$ and "
        r"$\log$, and $\Gamma' = \Gamma\,\psi$.",
    ],
    "Finite sums and products": [
        "An empty sum is 0 and an empty product is 1. The upper limit is at least the lower limit less 1.",
        "Terms may be renumbered, reversed, cut in two or taken out one at a time. Two sums may be swapped.",
        r"For $n \ge 0$ there are finitely many partitions of $n$ items, and finitely many ways to deal $n$ "
        "into one or more counts, and at least one of each.",
        "Sums are linear, products multiply, and a product of exponentials is the exponential of a sum.",
    ],
    "Matrices": [
        "A matrix has at least one row and one column, and a $1 \\times 1$ matrix is a number.",
        "Matrices add and multiply as usual and do not commute. Transposes and inverses reverse a product.",
        r"The trace is linear, $\operatorname{tr}(AB) = \operatorname{tr}(BA)$ and "
        r"$\operatorname{tr} A^\top = \operatorname{tr} A$.",
        r"$|AB| = |A|\,|B|$, $|A^\top| = |A|$ and $|cA| = c^d |A|$. A matrix has an inverse if $|A| \ne 0$.",
        r"The slope of $A^{-1}$ is $-A^{-1}A'A^{-1}$, and that of $|A|$ is $|A|\operatorname{tr}(A^{-1}A')$.",
        r"A positive definite matrix is symmetric, with positive determinant and trace. Its inverse, "
        r"its positive multiples and its sum with a semidefinite one are positive definite too. "
        r"$BAB^\top$ is semidefinite if $A$ is, and definite if $A$ is and $B$ has an inverse.",
        "Sums of semidefinite matrices are semidefinite, and their determinants and traces are not negative. "
        "One that has an inverse is definite. The identity is definite.",
        r"With $e_i$ the columns of the identity, $A_{ij} = e_i^\top A e_j$, $e_i^\top e_j$ is 1 if $i = j$ "
        r"and 0 if not, and $\sum_i e_i e_i^\top = I$. Blocks are picked and placed by runs of such columns.",
        "A determinant may be expanded by cofactors. That of a triangle of blocks is the product of those of "
        "its diagonal blocks.",
        "A symmetric matrix of four blocks is positive definite exactly when a diagonal block and its Schur "
        "complement are. Symmetric matrices near a positive definite one are positive definite.",
        r"$d(AB) = dA\,B + A\,dB$, $d(A^{-1}) = -A^{-1} dA\,A^{-1}$ and "
        r"$d|A| = |A| \operatorname{tr}(A^{-1} dA)$. The gradient of $f$ in $A$ is the $G$ with "
        r"$df = \operatorname{tr}(G^\top dA)$, and in a symmetric $A$ it is the symmetric such $G$.",
    ],
    "Integrals and series": [
        "A constant other than zero may be taken out, and parts of one sign may be integrated apart.",
        "The terms of a series may be renumbered. An abstract space has positive measure, and the unknown "
        "functions on it are measurable.",
        "A range or an interval may be cut in two. A linear combination of convergent integrals, or of "
        "series, is the integral of that combination. A matrix is integrated entry by entry.",
        "Tonelli's theorem: sums and integrals of what is not negative may be swapped. Every measure is "
        r"$\sigma$-finite.",
        r"Substitution: $\int f(x)\,dx = \int f(\varphi(u))\,|\varphi'(u)|\,du$, if the slope of $\varphi$ "
        "keeps one sign and it maps one interval onto the other.",
        r"If $h \ge 0$ and $\int h\,e^{\theta T}$ is finite on an open interval of $\theta$, its $n$th "
        r"derivative there is $\int T^n h\,e^{\theta T}$.",
        "A strict inequality between differentiable sides holds near a point where it holds. So does the "
        "positive definiteness of a symmetric matrix. Functions that agree near a point have the same slope.",
        "An integral has the sign of its integrand, if that keeps one sign. No integral is taken to "
        "converge until an axiom, a result or a stated condition says so.",
    ],
    "Partitions": [
        "Every partition is built from the empty one by letting the next item join a block or open "
        "a new one. That adds 1 to the number of items and to the size of that block, and moves "
        "no earlier item. A new block comes last.",
        "Blocks are not empty, every item is in one, and the only partition of no items is the empty one.",
    ],
    "Logic": [
        "Equals may be substituted for equals, and a proof may be split on whether a condition holds.",
        "Induction, and definition by recursion, over the integers from a starting value and over "
        "partitions.",
    ],
}
