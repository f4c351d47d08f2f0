# What CLDR lacks. A language needs no such file, and every key may be left out.
months: {sept: 9}
date_words: of the in
stop_words: >
  a an the and or but nor of in on at for to from by with as into onto over under about between
  is are was were be been being has have had it its he his him she her they their them this that
  these those which who whom whose where when while there also both s
abbreviations: >
  Mr Mrs Ms Dr Prof St Mt Ft Jr Sr Gen Col Lt Capt Sen Gov Rev No Vol Fig Inc Ltd Co vs ca approx
  Jan Feb Aug Sep Sept Oct Nov Dec
# Of values.
numerals: >
  zero one/first/once two/second/twice three/third four/fourth five/fifth six/sixth seven/seventh
  eight/eighth nine/ninth ten/tenth eleven/eleventh twelve/twelfth
minus_before: minus negative
minus_after: BC B.C. BCE below_sea_level below_the_sea_level below_zero below_freezing
# Of names. A word with one of these endings is still that word: Italian, singer, pilots.
endings: s es n an ian ese ish i ic al er or ist ing ed ment ion ans ians ers
generic_words: language music people ethnic group
synonyms: >
  America/American/United_States/US/USA Britain/British/United_Kingdom/UK Belgium/Belgian
  Denmark/Danish England/English Finland/Finnish France/French Germany/German Greece/Greek
  Ireland/Irish Netherlands/Dutch Norway/Norwegian Peru/Peruvian Philippines/Filipino Poland/Polish
  Portugal/Portuguese Scotland/Scottish Spain/Spanish Switzerland/Swiss Thailand/Thai
  Turkey/Turkish Wales/Welsh Soviet_Union/Soviet/USSR Argentina/Argentine
# Of facts that a clause denies, or only holds possible.
denials: >
  not n't cannot never neither Neither nor no may might could would will if If whether perhaps
  Perhaps possibly allegedly reportedly supposedly rumoured rumored plans_to planned_to planning_to
  hopes_to hoped_to wants_to wanted_to intends_to expected_to likely_to unlikely refused failed_to
  declined denied denies falsely wrongly rather_than instead_of trying_to tried_to supposed_to
  believe_that believes_that claim_that claims_that
no_denials: not_only no_longer no_fewer no_less would_later would_go_on would_become
alternatives: or nor
clause_openers: and but while whereas although though because who which where when after before
# For a triple that the model cannot word: by its relation's first word, or its last, or neither.
patterns:
  verb: "{subject} {relation} {object}."
  participle: "{subject} is {relation} {object}."
  noun: "The {relation} of {subject} is {object}."
verbs: is are was were has have had can
# Words that name nothing, besides the stop words.
unnamed: i you we me us here someone something anyone anything everyone everything nobody nothing what
# Of what refers back to a name. A pronoun before a slash is a possessive.
personal_pronouns: he she his/'s her/'s
impersonal_pronouns: it its/'s
definite_article: the
person_cues: was_born born died who married grew_up studied graduated
definitions: is_a is_an was_a was_an is_the was_the
organisation_nouns: company firm business corporation manufacturer group
organisation_cues: founded co-founded established joined acquired bought runs owns
place_cues: in at from near to of
impersonal_words: >
  Inc Ltd LLC GmbH AG AS SA plc Corp Corporation Company Group Bank Foods Mills Motors Systems
  University College School Institute Museum Hospital Church Party Club City County State States
  Republic Kingdom River Lake Mount Island Islands Park Street Road Airport Station Hall Records
  Award Prize Cup League War Act New North South East West United San Saint
