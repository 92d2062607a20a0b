# Writes samples.csv, and in values.csv what iNEXT and vegan make of them.
# Run from the root of the repository, with unseen installed: Rscript tests/methods/peers/make.R
suppressMessages({ library(iNEXT); library(vegan) })
here <- "tests/methods/peers"
set.seed(1)

# A sample is a vector of counts, or a matrix of presences with a row for each unit.
beetles <- read.csv("examples/beetles.csv", comment.char = "#", row.names = 1)
plots <- read.csv("examples/plots.csv", comment.char = "#")
moths <- read.table(text = system2("python", c("-c", shQuote(
  "import unseen\nfor row in unseen.datasets.rothamsted().histogram.items(): print(*row)"
)), stdout = TRUE))
individuals <- function(n, shares) rmultinom(1, n, shares)[, 1]
units <- function(n, chances) t(replicate(n, rbinom(length(chances), 1, chances)))
filled <- function(n, counts) sapply(counts, function(k) sample(rep(1:0, c(k, n - k))))

samples <- c(
  as.list(beetles),
  lapply(split(plots, plots$site), function(site) 1 * (table(site$plot, site$species) > 0)),
  list(
    rothamsted = rep(moths[[1]], moths[[2]]),
    lognormal = individuals(2000, rlnorm(400, 0, 1.5)),
    zipf = individuals(300, 1 / 1:2000),
    even = individuals(150, rep(1, 80)),
    no_doubletons = c(50, 30, 7, 3, 1, 1, 1, 1),
    no_singletons = c(35, 18, 12, 4, 2, 2),
    one_singleton = c(20, 9, 4, 2, 2, 1),
    one_singleton_no_doubletons = c(20, 9, 4, 3, 1),
    many_units = units(60, rbeta(150, 0.3, 3)),
    few_units = units(5, rbeta(60, 0.6, 1.5)),
    no_duplicates = filled(9, c(9, 7, 4, 3, 1, 1, 1)),
    no_uniques = filled(8, c(8, 6, 5, 3, 2, 2))
  )
)

rows <- list()
record <- function(peer, quantity, value, q = NA, at = NA) {
  value <- signif(as.numeric(value), 12)
  rows[[length(rows) + 1]] <<- data.frame(sample = name, peer, quantity, q, at, value)
}
written <- list()
for (name in names(samples)) {
  x <- samples[[name]]
  incidence <- is.matrix(x)
  if (incidence) x <- unclass(x)[, colSums(x) > 0] else x <- x[x > 0]
  n <- if (incidence) nrow(x) else sum(x)
  data <- if (incidence) c(n, unname(colSums(x))) else x
  type <- if (incidence) "incidence_freq" else "abundance"
  text <- if (incidence) apply(x, 1, paste, collapse = "") else sort(x)
  written[[name]] <- data.frame(sample = name, incidence, data = paste(text, collapse = " "))

  sizes <- unique(c(2, ceiling(n / 2), n - 1, n, n + 1, 2 * n, 5 * n))
  curve <- iNEXT(data, c(0, 1, 2), type, size = sizes, se = FALSE)$iNextEst$size_based
  record("iNEXT", "hill", curve$qD, curve$Order.q, curve[[2]])
  record("iNEXT", "coverage", curve$SC[curve$Order.q == 0], at = curve[[2]][curve$Order.q == 0])
  limit <- if (incidence) iNEXT:::Diversity_profile.inc else iNEXT:::Diversity_profile
  record("iNEXT", "limit", limit(data, c(0, 1, 2, 3)), q = c(0, 1, 2, 3))
  there <- estimateD(data, c(0, 1, 2), type, "coverage", level = c(0.8, 0.97), nboot = 0)
  record("iNEXT", "at_coverage", there$qD, there$Order.q, rep(c(0.8, 0.97), 3))
  record("iNEXT", paste0("chao_", c("value", "se", "low", "high")), ChaoRichness(data, type)[2:5])

  inside <- sizes[sizes <= n]
  if (incidence) {
    pool <- specpool(x)
    record("vegan", c("chao2", "jackknife1", "jackknife2", "bootstrap"),
           pool[c("chao", "jack1", "jack2", "boot")])
    record("vegan", "rarefaction", specaccum(x, "exact")$richness[inside], at = inside)
    record("vegan", "collector", specaccum(x, "collector")$richness[inside], at = inside)
  } else {
    record("vegan", c("chao1-vegan", "ace"), estimateR(x)[c("S.chao1", "S.ACE")])
    record("vegan", "fisher-alpha", fisher.alpha(x))
    rarefied <- suppressWarnings(sapply(inside, function(m) rarefy(x, m, se = TRUE)))
    record("vegan", "rarefaction", rarefied[1, ], at = inside)
    record("vegan", "se_conditional", rarefied[2, ], at = inside)
    record("vegan", "observed", renyi(x, c(0.5, 1, 2, 3), hill = TRUE), q = c(0.5, 1, 2, 3))
  }
}

save <- function(parts, file) {
  file <- file(file.path(here, file), "w")
  cat(sprintf("# By make.R, with iNEXT %s and vegan %s\n",
              packageVersion("iNEXT"), packageVersion("vegan")), file = file)
  write.csv(do.call(rbind, parts), file, row.names = FALSE, quote = FALSE, na = "")
  close(file)
}
save(written, "samples.csv")
save(rows, "values.csv")
