# Prints lme4_values.csv, from the folder of designs that is its argument.
library(lme4)
tight <- lmerControl(optimizer = "bobyqa", optCtrl = list(rhoend = 1e-12), check.conv.singular = "ignore")
variances <- function(formula, data) {
  table <- as.data.frame(VarCorr(lmer(formula, data, REML = TRUE, control = tight)))
  setNames(table$vcov, table$grp)
}
rows <- lapply(list.files(commandArgs(TRUE)[1], "csv$", full.names = TRUE), function(path) {
  crossed <- variances(score ~ 1 + (1 | id) + (1 | rater), read.csv(path))
  one_way <- variances(score ~ 1 + (1 | id), read.csv(path))
  data.frame(
    design = sub(".csv", "", basename(path)), lme4 = as.character(packageVersion("lme4")),
    units = crossed[["id"]], coders = crossed[["rater"]], error = crossed[["Residual"]],
    one_way_units = one_way[["id"]], one_way_error = one_way[["Residual"]]
  )
})
write.csv(do.call(rbind, rows), row.names = FALSE)
