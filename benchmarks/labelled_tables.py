"""Real tables with known groups, read from R's packages, and what mclust makes of them.

The tables belong to their authors, whom each package's help page names, and none is copied into this project.
On Debian: ``apt install r-cran-{mclust,mlbench,mass,rrcov,sn,dslabs,cardata,boot,caret,rpart,aer,ggally}
r-cran-{ipred,kernlab,locfit,modeldata,robustbase,survival,th.data,beeswarm,clubsandwich,collapse,ddalpha}
r-cran-{dplyr,geepack,gplots,gstat,latticeextra,lava,lmertest,mlmrev,nlme,plm,pscl,sandwich,sp,strucchange}
r-cran-{systemfit,discriminer,factominer,gclus,gss,kmsurv,ks,mice,psychtools,sm,spdata}``.
"""

import io
import subprocess

import numpy as np
import pandas as pd
from sklearn.datasets import load_wine

from dpmath import datasets

MOST_ROWS = 900


def _r(code, given=None):
    run = subprocess.run(["Rscript", "-e", code], input=given, capture_output=True, text=True, check=True)
    return pd.read_csv(io.StringIO(run.stdout))


def from_r(package, name, label, columns, table=None):
    """A loader of the complete rows of some columns. `label` and `columns` are R, and the table is x."""

    def load():
        rows = _r(
            f"data({name}, package='{package}'); x <- {table or name};"
            f"write.csv(data.frame(label={label}, {columns}), row.names=FALSE)"
        ).dropna()
        rows = rows.sample(min(len(rows), MOST_ROWS), random_state=0)
        return rows.drop(columns="label").astype(float), rows["label"].to_numpy()

    return load


def mclust(X):
    """The labels from ``Mclust(X)``: up to nine groups, with the structure and the number chosen by BIC.

    Beyond 15 columns or 8,500 cells, two of its fourteen structures are left out: EVE and VVE take minutes.
    Its iterations have no limit by default, and on some tables they do not end.
    """
    slow = "c('EVE', 'VVE')" if X.shape[1] > 15 or X.size > 8500 else "NULL"
    code = (
        "suppressMessages(library(mclust)); set.seed(0); x <- read.csv(file('stdin'));"
        f"mclust.options(emModelNames=setdiff(mclust.options('emModelNames'), {slow})) -> before;"
        "fit <- Mclust(x, control=emControl(itmax=c(10000, 100)), verbose=FALSE);"
        "write.csv(data.frame(label=fit$classification), row.names=FALSE)"
    )
    return _r(code, pd.DataFrame(X).to_csv(index=False))["label"].to_numpy()


def _penguins():
    frame = datasets.penguins()
    return frame.filter(regex="_mm$|_g$"), np.asarray(frame["species"])


#: The tables that were looked at while the defaults were chosen.
TUNING = {
    "iris": from_r("datasets", "iris", "x$Species", "x[1:4]"),
    "penguins": _penguins,
    "wine": lambda: load_wine(return_X_y=True),
    "breast cancer": from_r("mclust", "wdbc", "x$Diagnosis", "x[-(1:2)]"),
    "thyroid": from_r("mclust", "thyroid", "x$Diagnosis", "x[-1]"),
    "diabetes": from_r("mclust", "diabetes", "x$class", "x[-1]"),
    "banknotes": from_r("mclust", "banknote", "x$Status", "x[-1]"),
    "crabs": from_r("MASS", "crabs", "paste(x$sp, x$sex)", "x[4:8]"),
    "olive oils": from_r("dslabs", "olive", "x$area", "x[-(1:2)]"),
    "athletes": from_r("sn", "ais", "x$sex", "x[-(1:2)]"),
    "glass": from_r("mlbench", "Glass", "x$Type", "x[1:9]"),
    "vehicles": from_r("mlbench", "Vehicle", "x$Class", "x[1:18]"),
    "fish": from_r("rrcov", "fish", "x$Species", "x[1:6]"),
    "haemophilia": from_r("rrcov", "hemophilia", "x$gr", "x[1:2]"),
    "salmon": from_r("rrcov", "salmon", "x$Origin", "x[2:3]"),
    "pottery": from_r("rrcov", "pottery", "x$origin", "x[1:6]"),
    "Tuscan oils": from_r("rrcov", "olitos", "x$grp", "x[1:25]"),
    "wines, 27 columns": from_r("sn", "wines", "x$wine", "x[-1]"),
    "biopsies": from_r("MASS", "biopsy", "x$class", "x[2:10]"),
    "Pima": from_r("MASS", "Pima.te", "x$type", "x[1:7]"),
    "ionosphere": from_r("mlbench", "Ionosphere", "x$Class", "x[3:34]"),
    "satellite": from_r("mlbench", "Satellite", "x$classes", "x[1:36]"),
    "vowels": from_r("mlbench", "Vowel", "x$Class", "x[2:10]"),
    "tissues": from_r("dslabs", "tissue_gene_expression", "x$y", "x$x"),
    "cats": from_r("MASS", "cats", "x$Sex", "x[2:3]"),
    "Cushing's": from_r("MASS", "Cushings", "x$Type", "x[1:2]"),
    "heights and weights": from_r("carData", "Davis", "x$sex", "x[2:3]"),
    "occupations": from_r("carData", "Prestige", "x$type", "x[1:4]"),
    "kilns": from_r("carData", "Pottery", "x$Site", "x[-1]"),
    "soils": from_r("carData", "Soils", "x$Depth", "x[6:14]"),
    "urine": from_r("boot", "urine", "x$r", "x[-1]"),
    "shuttle": from_r("mlbench", "Shuttle", "x$Class", "x[1:9]"),
    "letters A to E": from_r(
        "mlbench", "LetterRecognition", "ifelse(as.integer(x$lettr) < 6, x$lettr, NA)", "x[-1]"
    ),
    "sonar": from_r("mlbench", "Sonar", "x$Class", "x[1:60]"),
    "vegetable oils": from_r("caret", "oil", "oilType", "x", "fattyAcids"),
    "scats": from_r("caret", "scat", "x$Species", "x[c('Length', 'Diameter', 'Mass', 'd13C', 'd15N', 'CN')]"),
    "Barolo": from_r("sn", "barolo", "x$reseller", "x[c('vintage', 'volume', 'price')]"),
    "cars of 1974": from_r("datasets", "mtcars", "x$cyl", "x[c(1, 3:7)]"),
    "cars of 1993": from_r("MASS", "Cars93", "x$Type", "x[c(5, 7, 8, 12:15, 17, 19:22, 25)]"),
    "states": from_r("datasets", "state", "state.region", "x", "state.x77"),
    "stars": from_r("dslabs", "stars", "x$type", "x[2:3]"),
    "kyphosis": from_r("rpart", "kyphosis", "x$Kyphosis", "x[-1]"),
    "fruit spectra": from_r("rrcov", "fruit", "x$cultivar", "x[seq(2, 257, 32)]"),
    "forest soils": from_r("rrcov", "soil", "x$D", "x[-1]"),
}

#: Chosen by a rule that looks at no clustering: each further data frame of 24 R packages with 50+ rows,
#: 3 to 60 numeric columns of over 12 values, and a factor of 2 to 10 levels that linear discriminant analysis
#: recovers from those columns with a leave-one-out kappa of at least 0.5. The best such factor is the label.
_BY_RULE = [
    ("AER", "CigarettesSW", "year", "4:9"),
    ("AER", "CollegeDistance", "region", "3, 8:11"),
    ("AER", "GrowthDJ", "oecd", "4:10"),
    ("AER", "Medicaid1986", "program", "1:2, 4:8, 12"),
    ("AER", "Mortgage", "selfemp", "2:8, 12:13, 15:16"),
    ("AER", "NaturalGas", "state", "4:10"),
    ("AER", "PSID1976", "hcollege", "2, 5:14, 19"),
    ("AER", "PSID1982", "occupation", "1:2, 10, 12"),
    ("AER", "SportsCards", "dealer", "3:4, 8"),
    ("AER", "TravelMode", "mode", "4:8"),
    ("AER", "USAirlines", "firm", "3:6"),
    ("carData", "Ericksen", "city", "1:6, 8:9"),
    ("carData", "Salaries", "rank", "3:4, 6"),
    ("carData", "UN", "group", "3:7"),
    ("GGally", "australia_PISA2012", "gender", "3, 16:32"),
    ("GGally", "flea", "species", "2:5, 7"),
    ("ggplot2", "midwest", "state", "4:26"),
    ("ggplot2", "mpg", "drv", "3, 8:9"),
    ("ipred", "dystrophy", "Class", "3, 6:9"),  # without the hospital's identifier
    ("kernlab", "spam", "type", "1:57"),
    ("locfit", "kangaroo", "spec", "3:20"),
    ("MASS", "Aids2", "status", "3:4, 7"),
    ("modeldata", "ames", "House_Style", "3:4, 18:19, 25, 33:35, 40:42, 49, 55, 58:63, 67, 72:74"),
    ("modeldata", "attrition", "PerformanceRating", "1, 4, 6, 11, 17:18, 21, 25, 28:31"),
    ("modeldata", "cells", "class", "3:58"),
    ("modeldata", "credit_data", "Marital", "2, 5, 9:14"),
    ("modeldata", "hpc_cv", "pred", "3:6"),
    ("modeldata", "mlc_churn", "voice_mail_plan", "2, 6:18"),
    ("modeldata", "wa_churn", "internet_service", "6, 19:20"),
    ("robustbase", "CrohnD", "sex", "3:4, 7:8"),
    ("rpart", "car90", "Type", "2:3, 7, 9:14, 17:20, 24, 26, 30, 32:34"),
    ("rpart", "stagec", "ploidy", "1, 3, 5"),
    ("survival", "heart", "transplant", "1:2, 4"),
    ("TH.data", "GBSG2", "menostat", "2, 4, 6:9"),
    ("dslabs", "brexit_polls", "poll_type", "5:9"),
]

#: The same rule in some 400 more packages. Columns that only number rows, people or places are left out, and
#: so are tables that then have under three.
_BY_RULE_LATER = [
    ("beeswarm", "breast", "ER", "2:4"),
    ("clubSandwich", "AchievementAwardsRCT", "qrtl", "8, 10:11, 18"),
    ("clubSandwich", "MortalityRates", "cause", "1, 3:11"),
    ("collapse", "wlddev", "region", "4, 9:13"),
    ("ddalpha", "gemsen_MvsF", "geschlecht", "2, 4:5"),
    ("ddalpha", "vertebral_column", "C", "1:6"),
    ("dplyr", "storms", "category", "2, 4:7, 10:13"),
    ("geepack", "spruce", "ozone", "4:6"),
    ("gplots", "rtPCR", "Teratogenicity.in.vivo", "7, 9:20"),
    ("gstat", "oxford", "PROFCLASS", "3:4, 13, 15, 17:22"),
    ("latticeExtra", "SeatacWeather", "month", "2, 4:5, 7:8, 10:11, 13:14"),
    ("lava", "brisa", "V9", "2:16"),
    ("lmerTest", "TVbo", "TVset", "5:19"),
    ("mlmRev", "bdf", "mixedgra", "3:4, 8, 10:13, 15, 18:19, 21:22, 24:28"),
    ("mlmRev", "Exam", "vr", "2, 4, 7"),
    ("mlmRev", "Mmmec", "nation", "4:6"),
    ("nlme", "MathAchSchool", "Sector", "2, 4:5, 7"),
    ("nlme", "Remifentanil", "Sex", "3:7, 9:12"),
    ("plm", "Crime", "smsa", "3:10, 13:44"),
    ("plm", "RiceFarms", "region", "2, 6:19"),
    ("plm", "Wages", "bluecol", "1:2, 10, 12"),
    ("pscl", "AustralianElectionPolling", "org", "1:2, 4, 9"),
    ("sandwich", "InstInnovation", "sp500", "2:7, 9, 11:12, 14:16, 19:24"),
    ("sp", "meuse", "lime", "1:9, 14"),
    ("sp", "meuse.grid", "soil", "1:2, 5"),
    ("strucchange", "BostonHomicide", "year", "2:3, 6"),
    ("strucchange", "GermanM1", "season", "1:12, 14"),
    ("strucchange", "Grossarl", "nuptiality", "1:6"),
    ("systemfit", "GrunfeldGreene", "firm", "1:3, 5"),
]

#: The same rule in 20 more packages, but the label may also be coded as numbers. Left out are simulated
#: tables, copies of other tables, and counts of species in which one more count would be the label.
_BY_RULE_LAST = [
    ("DiscriMiner", "infarctus", "PRONO", "1:7"),
    ("FactoMineR", "geomorphology", "Drift", "1:3, 5:11"),
    ("gclus", "body", "Gender", "1:24"),
    ("gss", "DiaRet", "type", "2:3, 9:11"),
    ("gss", "Sachs", "grp", "1:11"),
    ("gss", "wesdr1", "insl", "1:3"),
    ("KMsurv", "bmt", "d3", "2:3, 7, 9, 11, 13:14, 19"),
    ("KMsurv", "burn", "D1", "5, 13, 15, 17"),
    ("KMsurv", "pneumon", "hospital", "1, 3, 11, 13:15"),
    ("ks", "cardio", "CLASS", "1:5, 8:15, 17:20"),
    ("ks", "quake", "prof", "1:4"),
    ("mice", "selfreport", "sex", "4, 6:9, 14:15"),
    ("mice", "tbc", "first", "3, 6, 8:10"),
    ("psychTools", "Athenstaedt", "gender", "108:117"),
    ("psychTools", "holzinger.swineford", "grade", "7:33"),
    ("psychTools", "msq", "energetic", "76:85, 88:90"),
    ("sm", "aircraft", "Period", "1, 3:8"),
    ("spData", "baltimore", "DWELL", "2, 12, 14:17"),
    ("spData", "nc.sids", "M.id", "2:13"),
]


def _loaders(tables):
    return {name: from_r(pkg, name, f"x${label}", f"x[c({at})]") for pkg, name, label, at in tables}


TUNING |= _loaders(_BY_RULE + _BY_RULE_LATER)

#: No default was chosen with these in view.
SET_ASIDE = _loaders(_BY_RULE_LAST)
SET_ASIDE["Boston"] = from_r("spData", "boston", "x$RAD", "x[c(4:10, 12:15, 17:20)]", "boston.c")
