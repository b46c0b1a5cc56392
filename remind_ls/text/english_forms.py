"""What search knows of English beyond its regular endings."""

_STOP_WORDS = """
    a an the this that these those some any each every such both either other another
    i me my mine myself we us our ours ourselves you your yours yourself he him his himself she her hers herself
    it its itself they them their theirs themselves
    what which who whom whose when where why how there here
    am is are was were be been being do does did doing done have has had having
    can could shall should will would might must
    and or but nor not no if then than so as because while whether
    of to in on at by for from with about into onto through during
    also just very too ever many much
    don't doesn't didn't isn't aren't wasn't weren't can't couldn't won't wouldn't shouldn't haven't hasn't hadn't
    i'm i've i'd i'll we're we've we'd we'll you're you've you'd you'll they're they've they'd they'll
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())
QUESTION_WORDS = frozenset({"what", "which", "who", "whose", "when", "where", "why", "how"})
MEASURES = frozenset({"often", "frequently", "long", "soon", "far", "old", "big", "large"})
"""After `how`. The answer gives the measure, and seldom has the word."""
MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)

# Forms that are as often another word (left, saw, rose, bit, lay, ground, wound) are not here.
_IRREGULAR = """
    become:became begin:began,begun bend:bent bite:bitten blow:blew,blown break:broke,broken bring:brought
    build:built burn:burnt buy:bought catch:caught choose:chose,chosen come:came deal:dealt dig:dug draw:drew,drawn
    dream:dreamt drink:drank,drunk drive:drove,driven eat:ate,eaten fall:fell,fallen feed:fed feel:felt fight:fought
    find:found fly:flew,flown forget:forgot,forgotten forgive:forgave,forgiven freeze:froze,frozen get:got,gotten
    give:gave,given go:went,gone,goes grow:grew,grown hang:hung hear:heard hide:hid,hidden hold:held keep:kept
    know:knew,known lead:led learn:learnt lend:lent lose:lost make:made mean:meant meet:met
    pay:paid rebuild:rebuilt rewrite:rewrote,rewritten ride:rode,ridden ring:rang rise:risen run:ran say:said see:seen
    seek:sought sell:sold send:sent shake:shook,shaken shoot:shot show:shown sing:sang,sung sink:sank,sunk sit:sat
    sleep:slept speak:spoke,spoken spend:spent stand:stood steal:stole,stolen stick:stuck strike:struck swim:swam,swum
    take:took,taken teach:taught tear:tore,torn tell:told think:thought throw:threw,thrown understand:understood
    wake:woke,woken wear:wore,worn win:won write:wrote,written die:dying lie:lying tie:tying
    child:children person:people man:men woman:women foot:feet tooth:teeth mouse:mice goose:geese wife:wives
    knife:knives shelf:shelves half:halves wolf:wolves index:indices matrix:matrices vertex:vertices
    criterion:criteria analysis:analyses overwrite:overwrote,overwritten
"""
BASE_FORMS = {
    form: base for base, forms in (entry.split(":") for entry in _IRREGULAR.split()) for form in forms.split(",")
}
