# Writes simulated data, and what R makes of them: Rscript make.R
# Needs lme4, lmerTest and jsonlite.
suppressMessages(library(lmerTest))
set.seed(1)
saved <- function(data, name) {
  write.csv(data, name, row.names = FALSE, quote = FALSE)
  read.csv(name)
}

n <- 57
people <- data.frame(id = 1:n, group = sample(c("a", "b", "c"), n, TRUE), age = round(runif(n, 18, 70)))
people$pre <- round(rnorm(n, 50 + people$age / 5, 10), 2)
people$post <- round(people$pre + rnorm(n, 3 * (people$group == "a"), 2 + 4 * (people$group == "b")), 2)
people$post[c(4, 19)] <- NA
people <- saved(people, "people.csv")

trials <- expand.grid(id = 1:24, item = 1:16)
trials$x <- ifelse((trials$id + trials$item) %% 2 == 0, "hard", "easy")
trials$g <- ifelse(trials$id <= 11, "old", "young")
hard <- trials$x == "hard"
signal <- rnorm(24)[trials$id] + 0.7 * rnorm(16)[trials$item] +
  hard * (0.5 + rnorm(24)[trials$id] + 0.4 * (trials$g == "old"))
trials$y <- round(signal + rnorm(nrow(trials)), 3)
trials$hit <- rbinom(nrow(trials), 1, plogis(signal))
trials <- saved(trials[runif(nrow(trials)) > 0.08, ], "trials.csv")

tested <- function(test) c(unname(test$statistic * test$stderr), test$stderr, unname(test$parameter))
term <- function(fit, name, df = df.residual(fit)) c(unname(coef(summary(fit))[name, 1:2]), df)
mixed <- function(fit, name) term(fit, name, coef(summary(fit))[name, "df"])
a <- people$post[people$group == "a"]
b <- people$post[people$group == "b"]
cells <- lm(post ~ 0 + group, people)
w <- c(1, 1, -2)
r <- cor.test(people$pre, people$post)

d <- transform(trials, x = as.numeric(x == "hard"), g = as.numeric(g == "old"))
centred <- transform(d, x = x - mean(x), g = g - mean(g))
tight <- list(rhoend = 1e-10, maxfun = 1e6)
linear <- function(formula, data) {
  lmer(formula, data, control = lmerControl(optimizer = "bobyqa", optCtrl = tight))
}
logistic <- function(formula, data) {
  control <- glmerControl(optimizer = "bobyqa", optCtrl = tight, tolPwrss = 1e-13)
  glmer(formula, data, binomial, control = control)
}
crossed <- y ~ x * g + (x | id) + (1 | item)

expected <- list(
  one_sample = tested(t.test(people$post)),
  paired = tested(t.test(people$post, people$pre, paired = TRUE)),
  welch = tested(t.test(a, b)),
  pooled = tested(t.test(a, b, var.equal = TRUE)),
  contrast = c(sum(w * coef(cells)), sqrt(drop(w %*% vcov(cells) %*% w)), df.residual(cells)),
  correlation = c(atanh(unname(r$estimate)), diff(atanh(r$conf.int)) / 2 / qnorm(0.975)),
  slope = term(lm(post ~ age + pre, people), "age"),
  ols = term(lm(post ~ age * pre, people), "age:pre"),
  glm = term(glm(hit ~ x * g, binomial, d, control = list(epsilon = 1e-14)), "x:g", NULL),
  intercepts = mixed(linear(y ~ x + (1 | id), d), "x"),
  crossed = mixed(linear(crossed, centred), "x"),
  crossed_between = mixed(linear(crossed, centred), "g"),
  crossed_simple = mixed(linear(crossed, transform(centred, g = d$g - 1)), "x"),
  logistic = term(logistic(hit ~ x + (1 | id), d), "x", NULL),
  logistic_crossed = term(logistic(update(crossed, hit ~ .), centred), "x:g", NULL),
  quantile = unname(quantile(people$pre, 0.3)),
  mad = mad(people$post, na.rm = TRUE)
)
jsonlite::write_json(expected, "expected.json", digits = NA, pretty = TRUE)
