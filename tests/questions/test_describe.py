import unseen


def test_one_row_a_sample():
    survey = {
        "traps": unseen.from_counts([4, 2, 1, 1], units=4),
        "net": unseen.from_counts([9, 1]),
        "none": unseen.from_counts([]),
        "cut": unseen.from_frequencies({1: 5}, censored=3, size=20),
    }
    assert unseen.describe(survey).to_csv().splitlines() == [
        "sample,size,units,species,f1,f2",
        "traps,8,4,4,2,1",
        "net,10,,2,1,0",
        "none,0,,0,0,0",
        "cut,20,,8,5,",
    ]
