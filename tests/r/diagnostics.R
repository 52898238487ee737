# R's answers for the diagnostics of the synthetic table data.csv, as diagnostics.json.
# Run it in this folder: Rscript diagnostics.R
suppressMessages({library(lmtest); library(car)})
d <- read.csv("data.csv", row.names = 1, stringsAsFactors = TRUE)
outcome <- function(test) unname(c(test$statistic, test$p.value))
gvif <- function(m) unname(vif(m)[, 1])
twice <- rbind(d, transform(d, y = rev(y)))
sizes <- c(5, 6, 9, 30, 99, 100, 120)
answers <- list(
  sizes = sizes,
  durbin_watson = lapply(sizes, function(n) outcome(dwtest(y ~ x + z, data = twice[1:n, ], iterations = 5000))),
  origin = outcome(dwtest(y ~ 0 + x + z, data = d[1:12, ], iterations = 5000)),
  terms = gvif(lm(y ~ poly(x, 2) + z + g + h, d)),
  weighted = gvif(lm(y ~ poly(x, 2) + z + g + h, d, weights = w)),
  powers = with(transform(d, y = y + z^3), unlist(
    anova(lm(y ~ x + z, weights = w), lm(y ~ x + poly(z, 3), weights = w))[2, 5:6])))
jsonlite::write_json(answers, "diagnostics.json", digits = NA, auto_unbox = TRUE)
