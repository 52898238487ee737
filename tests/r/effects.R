# R's answers for means, differences, claims and Huber's regression, on data.csv.
# Run it in this folder: Rscript effects.R
suppressMessages({library(emmeans); library(MASS); library(sandwich); library(car)})
d <- read.csv("data.csv", row.names = 1, stringsAsFactors = TRUE)
rows <- function(m) unname(as.matrix(m))

effects <- function(m, ...) {
  e <- emmeans(m, "g", cov.keep = character(0), ...)
  differences <- cbind(summary(pairs(e), adjust = "holm")[c("estimate", "SE", "p.value")],
                       confint(pairs(e), adjust = "bonferroni", level = 0.9)[5:6])
  list(means = rows(summary(e, level = 0.9)[c(2, 3, 5, 6)]), pairs = rows(differences))
}
formulas <- c("y ~ g", "y ~ x + g + h", "y ~ 0 + h*g + z", "y ~ x*g + z*h",
              "y ~ log(x)*g + I(z^2) + x:z", "log(y) ~ g*h*x", "y ~ g + I(x > 5)*h")
plain <- lapply(setNames(formulas, formulas), function(f) effects(lm(as.formula(f), d)))
m <- lm(y ~ log(x)*g + h, d)
others <- list(
  HC3 = effects(m, vcov. = vcovHC(m)),
  clustered = effects(m, vcov. = vcovCL(m, cluster = d$site, type = "HC1"), df = 11),
  at = effects(m, at = list(x = 2)),
  weighted = effects(lm(y ~ log(x)*g + h, d, weights = w)))

claims <- c("gb = gc", "2*log(x) + log(x):gb = 20")
test <- function(...) unlist(linearHypothesis(m, claims, ...)[2, c("F", "Pr(>F)")])

d$y[c(5, 17, 40)] <- c(150, -60, 90)
huber <- function(m) list(table = rows(coef(summary(m))), scale = m$s, weights = m$w)
hubers <- list(
  plain = huber(rlm(y ~ x + z + g, d, acc = 1e-13, maxit = 500)),
  weighted = huber(rlm(y ~ x + z + g, d, weights = w, acc = 1e-13, maxit = 500)),
  origin = huber(rlm(y ~ 0 + x + z, d, k = 2, acc = 1e-13, maxit = 500)))

sequential <- anova(lm(z ~ x:g + g:h + h + x + g, d))
jsonlite::write_json(
  list(plain = plain, others = others, huber = hubers,
       claims = list(classical = test(), HC3 = test(vcov. = vcovHC(m))),
       sequential = rows(sequential[1:2])),
  "effects.json", digits = NA, auto_unbox = TRUE)
