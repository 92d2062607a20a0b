# New species by preseqR, for each line of: the total effort as a multiple, counts, frequencies.
suppressMessages(library(preseqR))
for (line in readLines("stdin")) {
  numbers <- scan(text = line, quiet = TRUE)
  histogram <- matrix(numbers[-1], ncol = 2)
  new <- tryCatch(
    suppressWarnings(ds.rSAC(histogram)(numbers[1])) - sum(histogram[, 2]),
    error = function(e) NaN
  )
  cat(if (length(new) == 1 && is.finite(new)) new else NaN, "\n")
}
