# Run one of BNPmix's samplers on the model of benchmarks/sampler.py.
#
# Arguments: data.csv method warmup draws seed beta nu psi alpha discount, with mu0 = 0 and S^-1 = psi I.
# Prints three lines: the CPU seconds, the cluster count of each draw, and the labels of the last draw.
suppressMessages(library(BNPmix))

arguments <- commandArgs(trailingOnly = TRUE)
y <- as.matrix(read.csv(arguments[1], header = FALSE))
given <- as.list(setNames(as.numeric(arguments[-(1:2)]), c("warmup", "draws", "seed", "beta", "nu", "psi", "alpha", "discount")))
d <- ncol(y)

prior <- list(strength = given$alpha, discount = given$discount, m0 = rep(0, d), k0 = given$beta)
if (d == 1) {
  y <- as.vector(y)
  prior <- c(prior, a0 = given$nu / 2, b0 = given$psi / 2)
} else {
  prior <- c(prior, list(n0 = given$nu, Sigma0 = diag(given$psi, d)))
}
mcmc <- list(
  niter = given$warmup + given$draws, nburn = given$warmup,
  method = arguments[2], model = "LS", hyper = FALSE, print_message = FALSE
)

set.seed(given$seed)
fit <- PYdensity(y, mcmc = mcmc, prior = prior, output = list(out_type = "CLUST"))

# BNPmix's own clock covers its sampling loop alone, and not the copying of its output.
cat(fit$tot_time, "\n")
cat(vapply(seq_len(given$draws), function(draw) length(unique(fit$clust[draw, ])), 0), "\n")
cat(fit$clust[given$draws, ], "\n")
