# Makes the synthetic table data.csv and R's answers for it, answers.json.
# Run it in this folder: Rscript make_answers.R
suppressMessages({library(sandwich); library(lmtest); library(car); library(nlme)})
set.seed(1)
n <- 60
d <- data.frame(x = round(runif(n, 1, 10), 2), z = round(rnorm(n), 2),
                g = sample(c("a", "b", "c"), n, TRUE), h = sample(c("u", "v"), n, TRUE),
                k = sample(c(2, 5, 10), n, TRUE), w = round(runif(n, 0.5, 3), 1),
                site = rep(1:12, 5))
d$y <- round(with(d, 20 + 2 * x - z + (g == "b") * x + rnorm(n, sd = exp(x / 6))), 2)
write.csv(d, "data.csv")
d <- read.csv("data.csv", row.names = 1, stringsAsFactors = TRUE)
rows <- function(m) unname(as.matrix(m))

inference <- function(m) {
  s <- summary(m)
  covariances <- c(
    sapply(paste0("HC", 0:3), function(t) vcovHC(m, type = t), simplify = FALSE),
    list(clustered = vcovCL(m, cluster = d$site, type = "HC1"),
         newey_west = NeweyWest(m, lag = 3, prewhite = FALSE, adjust = FALSE)))
  w <- if (is.null(weights(m))) 1 else d$w[1:3]
  plain <- if (is.null(weights(m))) list(
    breusch_pagan = unlist(bptest(m)[c("statistic", "p.value")]),
    durbin_watson = unlist(dwtest(m, iterations = 200)[c("statistic", "p.value")]),
    reset = unlist(resettest(m, power = 2)[c("statistic", "p.value")]))
  claims <- rbind(c(0, 1, 1, 0, 0, 0, 0), c(0, 0, 0, 1, -1, 0, 0))
  c(plain, list(
    table = rows(s$coefficients), intervals = rows(confint(m, level = 0.9)),
    model = c(s$sigma, s$r.squared, s$adj.r.squared, s$fstatistic[1], logLik(m), AIC(m), BIC(m)),
    mean = rows(predict(m, d[1:3, ], interval = "confidence")[, 2:3]),
    prediction = rows(predict(m, d[1:3, ], interval = "prediction", weights = w)[, 2:3]),
    covariances = lapply(covariances, rows),
    anova = rows(anova(m)[1:4, ]), type2 = rows(Anova(m)[1:4, c(2, 1, 3, 4)]),
    type2_hc3 = rows(Anova(m, white.adjust = "hc3")[1:4, 2:3]),
    nested = unlist(anova(update(m, . ~ x + z), m)[2, 5:6]),
    hypothesis = unlist(linearHypothesis(m, claims, c(1, 0))[2, 5:6]),
    influence = rows(rbind(hatvalues(m), rstandard(m), rstudent(m), cooks.distance(m))),
    vif = vif(update(m, . ~ x + z + k))))
}

# Each of our formulas, and R's spelling of it where that differs.
formulas <- c(
  "y ~ g" = "", "y ~ 0 + g" = "", "y ~ g + h - 1" = "", "y ~ 0 + x + g:h" = "",
  "y ~ g*h" = "", "y ~ x*g*h" = "", "y ~ g + g:x" = "", "y ~ g:x" = "", "y ~ g + g:h" = "",
  "y ~ g:h + g + h" = "", "y ~ 0 + x:g + h" = "", "y ~ x:(g + h)" = "",
  "y ~ (x + z + g)^2" = "", "y ~ (x + g + h)^3 - x:g:h" = "", "y ~ . - site - w" = "",
  "y ~ -1 + x*g" = "", "y ~ x - 1 + 1" = "", "y ~ x + x:x" = "", "y ~ 1" = "",
  "log(y) ~ sqrt(x) + exp(z/2) + I(x/w - z^2)" = "", "y/w ~ log(x):g + I(-x^2)" = "",
  "y ~ C(k)*x" = "y ~ factor(k)*x", "y ~ C(g, ref='b') + x" = "y ~ relevel(g, 'b') + x",
  "y ~ poly(x, 3)*h" = "y ~ poly(x, 3, raw = TRUE)*h", "y ~ x + x^2 + z**2" = "y ~ x + I(x^2) + I(z^2)")
designs <- Map(function(ours, theirs) {
  m <- lm(if (theirs == "") ours else theirs, d)
  list(coefficients = I(sort(unname(coef(m)))), fitted = unname(fitted(m)[1:5]))
}, names(formulas), formulas)

tight <- glsControl(tolerance = 1e-12, msTol = 1e-14, maxIter = 500, msMaxIter = 500)
constant <- gls(y ~ x + z, d, method = "ML")
growing <- gls(y ~ x + z, d, weights = varExp(form = ~x), method = "ML", control = tight)
likelihood <- lapply(list(constant = constant, growing = growing), function(m) list(
  table = rows(summary(m)$tTable), log_likelihood = as.numeric(logLik(m)), aic = AIC(m),
  scale = I(unname(c(log(m$sigma), if (length(m$modelStruct)) coef(m$modelStruct))))))

packages <- c("base", "sandwich", "lmtest", "car", "nlme")
answers <- list(
  versions = sapply(packages, function(p) format(packageVersion(p)), simplify = FALSE),
  plain = inference(lm(y ~ x + z + g + x:g, d)),
  weighted = inference(lm(y ~ x + z + g + x:g, d, weights = w)),
  designs = designs, likelihood = likelihood)
jsonlite::write_json(answers, "answers.json", digits = NA, auto_unbox = TRUE)
