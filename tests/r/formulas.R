# Writes formulas.json: R's answers for test_formula_rows.py. Run it in this folder.
set.seed(1)
n <- 40
d <- data.frame(  # synthetic
  x = round(rnorm(n, 10, 3), 2), z = round(rnorm(n), 2), sd = round(runif(n, 0.5, 2), 2),
  year = sample(1995:2005, n, TRUE), g = sample(c("a", "b", "c"), n, TRUE),
  b = runif(n) > 0.5, date = as.character(as.Date("2020-01-01") + sample(900, n))
)
d$y <- round(2 + d$x + d$z * d$b + rnorm(n), 2)
new <- d[1:4, ]
new$x <- new$x + 1
answer <- function(fit) list(
  coefficients = unname(coef(fit)), errors = unname(sqrt(diag(vcov(fit)))),
  predictions = unname(predict(fit, new))
)
fits <- list(
  subset = lm(y ~ x + g, d, subset = year >= 2000 & !(g == "a" & x > 10) | z < -1),
  weights = lm(y ~ x, d, weights = 1 / sd^2, subset = b),
  scale = lm(scale(y) ~ scale(x) * scale(z, scale = FALSE), d),
  scale_of_subset = lm(y ~ scale(log(x)) + I(scale(log(x))^2), d[d$year > 1998, ]),
  functions = lm(y ~ abs(z) + log2(x) + log1p(sd) + I(g == "a") + I(x > 9 & z <= 0.5), d),
  truth = lm(y ~ 0 + b + x:b, d),
  slopes = lm(y ~ x:g + x:z, d),  # in the other order, R gives level a no slope
  comparison = lm(y ~ x:I(z > 0), d),
  days = lm(y ~ as.numeric(as.Date(date)), d, subset = as.Date(date) >= "2020-06-01")
)
# R's predict would scale the new rows afresh inside I(), so give it the fitted values.
s <- scale(log(d$x[d$year > 1998]))
u <- (log(new$x) - attr(s, "scaled:center")) / attr(s, "scaled:scale")
answers <- lapply(fits, answer)
answers$scale_of_subset$predictions <- drop(cbind(1, u, u^2) %*% coef(fits$scale_of_subset))
jsonlite::write_json(
  list(data = d, new = new, answers = answers), "formulas.json",
  dataframe = "columns", digits = I(17)
)
