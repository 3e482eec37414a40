# Prints lme4's version and its least CPU time for a fit with conditional SDs.
# Usage: Rscript lme4.R FILE REPEATS
suppressMessages(library(lme4))
arguments <- commandArgs(trailingOnly = TRUE)
reviews <- read.csv(arguments[1], stringsAsFactors = TRUE)
seconds <- replicate(as.integer(arguments[2]), {
  spent <- system.time({
    model <- lmer(score ~ 1 + (1 | project) + (1 | judge), reviews)
    ranef(model, condVar = TRUE)
  })
  spent[["user.self"]] + spent[["sys.self"]]
})
cat(packageDescription("lme4")$Version, min(seconds), "\n")
