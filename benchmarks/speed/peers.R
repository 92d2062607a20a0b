# Time one job of an R package, and print its CPU seconds: Rscript peers.R FOLDER JOB [FILE]
arguments <- commandArgs(trailingOnly = TRUE)
setwd(arguments[1])
set.seed(1)

job <- switch(arguments[2],
  curve = {
    library(iNEXT)
    counts <- scan(paste0(arguments[3], ".txt"))
    function() iNEXT(counts[counts > 0], q = c(0, 1, 2), datatype = "abundance", knots = 40)
  },
  predictions = {
    library(preseqR)
    histogram <- as.matrix(read.table("shakespeare.txt"))
    function() {
      fit <- preseqR.rSAC.bootstrap(histogram)
      list(fit$f(2:101), fit$lb(2:101), fit$ub(2:101))
    }
  },
  `chao1-and-ace` = {
    library(vegan)
    counts <- matrix(readBin("table.bin", "integer", 1e7, endian = "little"), 1000, byrow = TRUE)
    function() estimateR(counts)
  }
)

times <- c()
while (length(times) < 5 && sum(times) < 3) times <- c(times, sum(system.time(job())[1:2]))
cat(min(times), "\n")
