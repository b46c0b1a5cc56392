"""The words that cannot name a topic."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


OPENERS = _words(
    """a about across after against an another any at before behind between by during each every for from her his in
    inside into its my new no of on onto our over per several some the their these those through under via with
    within without your"""
)
"""A noun phrase is likely to follow."""

FUNCTION_WORDS = OPENERS | _words(
    """above again ago all almost along already also although always am among and anybody anyone anything anyway are
    around as away back be because been being below both but can cannot could did do does doing done down either else
    enough etc even ever everybody everyone everything except few further gonna gotta had has have having he here hers
    herself him himself how however i if instead is it itself just least less many may maybe me might mine more most
    much must myself near neither never next nobody none nor not nothing now off often once one ones only or other
    others otherwise ours ourselves out outside own perhaps please quite rather same shall she should since so somebody
    someone something sometimes somewhere soon still such than that theirs them themselves then there therefore they
    this though thus to together too toward towards twice unless until up upon us versus very vs wanna was we were what
    whatever when whenever where whether which while who whom whose why will would yet you yours yourself unlike using
    according besides despite following including otherwise regarding unfortunately"""
)

VERBS = _words(
    """accept add agree allow appear apply ask ate avoid became become began begin believe belong bought break bring
    broke broken brought built came cause choose chose chosen come consider contain continue create decide depend drew
    eat enjoy ensure exceed expect expire explain fail feel fell felt find follow forget found gave get give given go
    goes gone got grew grow happen hate hear heard held help hit hold hope improve include increase keep kept knew know
    known learn leave led left let like live look lose lost love made make mean meant meet met need own paid prefer
    prevent provide put raise ran reach receive reduce reject remain remember remind remove replace require return run
    said sat saw say see seem seen send sent serve set show sound speak spend spent start stay stop suggest take taken
    talk taught teach tell think thought threw throw told took tried try turn understand use wait want went wish won
    wonder write written wrote"""
)

AUXILIARIES = _words("are can cannot could did do does had has have is may might must should was were will would")

DETERMINERS = _words("a an another any each every her his its my no our some the their these those your")

NOUNS_OR_VERBS = _words(
    """access build call change check click close connect convert copy define delete disable display download drag edit
    enable enter export fix generate handle import insert install link load manage move offer open pass play press print
    read render restore save search select share specify store support sync toggle update view visit watch work"""
)

NOT_ADVERBS = _words("ally anomaly assembly belly butterfly family jelly lily monopoly rally reply supply tally")

VAGUE = _words(
    """able afternoon amazing approach area awesome bad beautiful best bet better big biggest bit blast bunch case
    chance congrats congratulations cool couple course crazy current cute day deal different difference due early easy
    effort end entire evening excited exciting experience extra fact fantastic favorite fave feeling fine first folk
    full fun future glad good gorgeous great guy haha half happy hard hello hey hi high hour huge idea image impact
    important incredible inspiring interesting issue item journey joy key kind kinda large last late later latest level
    life little long look lot lovely low lucky main matter millisecond min minute moment month morning ms nice night
    note number oh ok okay old part past people percent perfect person photo pic picture piece place plenty point
    positive possible pretty previous problem proud quick ready real reason recent redacted rest result right sec
    second sense short side sign simple single small sorry sort special spot step story strong stuff super sure sweet
    thank thanks thing third time tiny today tomorrow ton tonight top total tough true type usual value way week weekend
    well whole woah wonderful word world worth wow wrong yeah year yep yes yesterday
    additional available black blue certain common green hand importance information multiple red specific useful
    valid various white yellow complete content example section
    utc gmt cet est pst kb mb gb tb kib mib gib
    two three four five six seven eight nine ten hundred thousand million
    monday tuesday wednesday thursday friday saturday sunday
    january february march april june july august september october november december"""
)
