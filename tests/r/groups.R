# Writes groups.json: a synthetic, unbalanced panel, and fixest's answers for it.
# Run from this folder, with an R that has fixest.
library(fixest)
set.seed(7)
firm <- rep(1:14, c(2, 5, 3, 7, 2, 4, 6, 1, 3, 8, 2, 5, 4, 6))
n <- length(firm)
d <- data.frame(firm, year = ave(firm, firm, FUN = seq_along), region = firm %% 5)
d$x <- round(rnorm(n) + firm / 4, 2)
d$z <- round(runif(n), 2)
d$w <- round(runif(n, 0.5, 3), 2)
d$y <- round(d$x - 2 * d$z + firm %% 4 + rnorm(n) * (1 + d$z), 2)

numbers <- function(x) sprintf("[%s]", paste(sprintf("%.15g", x), collapse = ", "))
fields <- function(x) {
  sprintf("{\n%s\n}", paste0('"', names(x), '": ', unlist(x), collapse = ",\n"))
}
answers <- function(weights) {
  fit <- feols(y ~ x + z | firm, d, weights = weights, fixef.rm = "none")
  kinds <- list(iid = "iid", HC1 = "hetero", firm = ~firm, region = ~region, year = ~year)
  tables <- lapply(kinds, function(kind) numbers(coeftable(fit, vcov = kind)[, c(1, 2, 4)]))
  fields(c(tables, levels = numbers(fixef(fit)$firm), r2 = numbers(r2(fit, c("r2", "ar2", "wr2")))))
}
writeLines(fields(list(
  data = fields(lapply(d, numbers)), plain = answers(NULL), weighted = answers(d$w)
)), "groups.json")
