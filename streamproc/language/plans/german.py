"""The German words of exercise plans, under the names of `english`, with umlauts written out."""

COLUMNS = {
    "action": "erwartetemassnahme erwartetemassnahmen erwartetereaktion erwartetesverhalten "
    "erwartetehandlung erwarteteaktion sollmassnahme sollreaktion sollverhalten erwartung "
    "erwartungshorizont massnahme massnahmen reaktion handlung loesung aufgabe",
    "number": "lfdnr laufendenummer nummer einlagennr einlagenr einlagennummer pos",
    "time": "uhrzeit zeit einspielzeit sollzeit zeitsoll planzeit uebungszeit realzeit zeitpunkt "
    "datumuhrzeit datumzeit zeitversatz xzeit wann",
    "date": "datum",
    "allowed": "zeitvorgabe frist zeitlimit vorgabe erlaubtezeit zulaessigezeit reaktionszeit "
    "zeitansatz zeitrahmen zeitfenster innerhalb spaetestens bis dauer",
    "who": "wer zustaendig zustaendigkeit verantwortlich handelnde akteur ausfuehrende durch "
    "einheit einheiten uebende empfaenger adressat an",
    "inject": "einlage einlagentext einspielung lageeinspielung ereignis lage lageentwicklung "
    "szenario inhalt meldung beschreibung",
    "type": "ereignistyp ereignisart typ",
    "benchmark": "meilenstein",
}
EXPECTED = ("erwartet",)
OFFSET_TITLE = r"versatz|\bx ?[+-]"
CLOCK_TITLE = r"uhr"
TIME_UNITS = {3600: "std stunde stunden", 60: "minuten", 1: "sek sekunde sekunden"}
TIME_FILLERS = "innerhalb von binnen nach bis spaetestens hoechstens ca etwa und"
START = "ue beginn uebungsbeginn"
AT_ONCE = ("sofort", "unverzueglich", "umgehend")
NOTHING = ("keine", "offen", "laufend", "entfaellt")
DISPATCH = "leitstelle lst ils disponent"
TO_DISPATCH = "leitstelle|zentrale"
ANYONE = "alle jeder beliebig"
THEM = "ihn|ihm|mit ihr|mit ihnen"
TOWARDS = "an bei beim"

# These also match as participles and nouns: "angefordert", "Anforderung".
MANNERS = {
    "order": "befiehlt befehlen befehl beauftragt beauftragen ordnet anordnen laesst lassen "
    "veranlasst veranlassen schickt schicken weist anweisen einsetzen entsendet einteilen teilt "
    "auftrag befohlen vergibt anweisung zuweisen bestimmen benennen",
    "request": "fordert anfordern nachfordern anforderung nachforderung alarmiert alarmieren "
    "nachalarmieren bittet fragt abfragen erfragt bestellen anfragen erfragen hinzuziehen hinzu",
    "report": "meldet melden meldung informiert informieren verstaendigt verstaendigen gibt "
    "abgeben durchgeben berichtet mitteilen unterrichten information bekanntgeben weitergeben "
    "erklaeren uebermitteln absetzen durchgabe",
    "finish": "fertig abgeschlossen beendet erledigt vollzug abschliessen beenden",
    "begin": "beginnt beginnen einleiten bestaetigt bestaetigen quittiert quittieren wiederholt "
    "aufnehmen",
}
FILLERS = (
    "ist sind wird werden hat haben soll sollen muss muessen kann des eines einer sich sie er es "
    "wir ihr als aus ab nach durch fuer ueber um zu dass ob wenn alle allen aller auch nicht "
    "stellt stellen setzt setzen fuehrt fuehren durchfuehren richtet einrichten aufbauen baut "
    "nimmt nehmen macht machen geht gehen legt fest sicher sicherstellen herstellen trupp trupps "
    "kraefte kraeften einheit einheiten mannschaft einsatzstelle einsatz sofort erste ersten "
    "erster anhand bildet bilden sorgt sorgen haelt ergebnis leitstelle aufbau errichten "
    "organisieren festlegen feststellen ausloesen massnahmen aufgaben bereich einsatzkraefte "
    "helfer stelle stellung gebracht bringt bringen sichern wieder eigenen vom neuen aktuelle "
    "sofortige gesamten geeignete noetige erforderliche zustaendige lst zentrale moeglichst "
    "zeitnah umgehend unverzueglich"
)

# An entry of five letters or more also matches inside a compound, and any other with an ending.
TOPICS = """
command: einsatzleit fuehrung leitung_uebernehm kommando gesamtleitung koordination ich_leite
arrive: eintreff eingetroffen vor_ort einsatzstelle_an ankunft
respond: ausrueck anfahrt unterwegs rueckt_aus anfahren nachrueck
size_up: lagemeldung rueckmeldung lage lagebericht lage_auf_sicht vollbrand erstmeldung sachstand
  lageinformation zwischenstand kurzbericht lagebild lagemeld rueckmeld
survey: erkund ueberflug umrund rundgang rueckseite sichtpruef
strategy: innenangriff aussenangriff taktik defensiv offensiv
sector: abschnitt raumordnung gliedert gliederung
staging: bereitstellungsraum bereitstellung sammelplatz sammelpunkt halteplatz aufstellfl warteplatz
command_post: befehlsstelle fuehrungsstelle
safety_officer: sicherheitsassistent
alarm: alarmstufe stichwort erhoeh verstaerkung loeschzug ueberoertlich grossalarm nachalarm
  vollalarm nachschub
more: weiter zusaetzlich noch_ein
search: such suche sucht absuch abgesucht durchsuch personensuche nachsuche durchkaemm durchcheck
  ortung suchen suchhund rettungshund menschenrettung
secondary: nachsuche erneut nochmal noch_mal nachkontrolle nachsicht
check: kontroll pruef nachseh nachschau ueberpruef untersuch
find: findet finden gefunden entdeck lokalisier haben_ihn haben_sie fund aufgefunden angetroffen
clear: personenfrei niemand keiner keine_person leer menschenleer
missing: vermisst fehlt fehlen abgaengig gesuchte abgaeng
trapped: eingeklemmt eingeschlossen verschuettet klemmt sitzt_fest sitzen_fest haengt_fest
  eingesperrt
rescue: rett rettet retten rettung gerettet befrei frei birgt bergen bergung geborgen rausbring
  raushol rauszieh runterhol rausschneid freischneid spreizer schere hebekissen anheb in_sicherheit
  herausbring herausgeholt gerettete hydraulisch
handover: uebernimmt uebernehm uebernommen uebergabe uebergeb uebergibt uebernahme empfang abgeben
victim: person patient verletzt betroffen verunglueckt verunfallt bewohner mann frau kind kinder
  arbeiter schueler fahrer insasse mieter opfer menschen leute darsteller herr dame gaeste gast
  junge maedchen eltern familie ehepaar monteur anwohner mitarbeiter fahrgast fahrgaeste besucher
  geschaedigt bevoelkerung gerettet lehrling senior passant reisend kunde nachbarin vater mutter
  saeugling
unconscious: bewusstlos nicht_ansprechbar reglos
dead: tot verstorben leiche exitus toter todes toten schwarz
coroner: bestatter kriminalpolizei kripo
count: zahl anzahl gesamt insgesamt wie_viele zaehl uebersicht
triage: sichtung sichtet sichten triage sk rot gelb gruen kategorie hochgestuft einstuf
  schwerverletzt schwerstverletzt prioritaet gesichtet
mass_casualty: manv massenanfall grossschaden
treat: versorgt versorgen erstversorg behandl ablage reanim erste_hilfe sauerstoff sammelstelle
  verletztensammel
transport: transport ladeplatz ladezone verlad abfahrt fahren_ab abtransport einladen
hospital: krankenh klinik spital bett betten aufnahmekapazitaet schockraum zielklinik traumazentrum
ambulance: rtw ktw rettungsdienst rettungswagen rettungsmittel krankenwagen sanitaet
doctor: arzt notarzt nef lna doktor
helicopter: hubschrauber rettungshubschrauber rth christoph landeplatz luftrettung rega
aircraft: loeschflugzeug aussenlast
drone: drohne luftbild aus_der_luft ueberflug flieg
robot: roboter
police: polizei streife beamte
media: presse medien journalist oeffentlichkeitsarbeit reporter fernseh zeitung
agency: behoerde umwelt ordnungsamt gesundheitsamt buergermeister landratsamt landkreis bauhof
  wasserbehoerde veterinaeramt
investigator: brandursache ermittl
welfare: betreuung notunterkunft unterbring seelsorg psnv kriseninter unverletzt angehoerig auskunft
  personenauskunft care notunterk
register: registrier erfass liste
warn: warnung warnen warnt sirene durchsage achtung vorsicht hinweis gewarnt
utilities: gas strom stadtwerke energieversorg netzbetreiber versorger spannung gasversorg gaszufuhr
  gasleitung gashahn stromlos batterie zuendquelle erdet geerdet kurzschliess oberleitung notstrom
  stromversorg energie photovoltaik fahrstrom
shut: abschalt abgeschalt abstell abgestellt schliess geschlossen abschieber abdreh freischalt
  zudreh schaltet stoppt gestoppt zugedreht abgeschiebert
valve: ventil schieber
water_supply: wasserversorg hydrant wasserentnahme loeschwasser wasserfoerder pendelverkehr
  saugleitung saugt gewaesser weiher teich bach tragkraftspritze pumpe saugstelle speist einspeis
  entnahme zubringer steigleitung wassertransport foerderstrecke tankloesch
hose: rohr strahlrohr schlauch leitung verteiler schnellangriff
attack: bekaempf loesch wasser loeschangriff wasser_marsch angriff abloesch brandbekaempf
master_stream: werfer wenderohr monitor hydroschild niederschlag spruehstrahl wasserschleier
foam: schaum
cool: kuehl
fire: feuer brand brennt flamme glut
control: in_der_gewalt in_gewalt unter_kontrolle eingedaemmt
fire_out: feuer_aus feuer_ist_aus geloescht
extension: ausbreit uebergreif ueberschlag uebergriff
exposure: riegel schutz schuetz nachbar abschirm brandschutz
overhaul: nachloesch glutnest brandwache brandwach brandsicherheitswache
salvage: abdeck sachwert wasserschaden
escape: fluchtweg rueckweg rueckzugsweg
smoke: rauch qualm
ventilate: lueft entrauch abluft rauchabzug rwa rauchfrei oberlicht dachfenster abzug luefter
open: oeffn zugang aufmach aufflex
force: aufbrech gewaltsam aufgebrochen tueroeffnung aufhebel brechwerkzeug
enter: betret drin drinnen rein eindring vorgeh einsteig innen
outside: draussen raus ins_freie verlass
ladder: leiter anleiter rettungsweg korb
roof: dach
attic: dachboden dachstuhl speicher spitzboden dachgeschoss
basement: keller untergeschoss ug tiefgarage
upstairs: obergeschoss og oben stock etage
ground: erdgeschoss eg parterre
stairs: treppe stiege
building: gebaeude haus halle wohnung objekt raum zimmer wohnhaus kueche flur buero werkstatt
  scheune stall lager garage saal
vehicle: fahrzeug pkw lkw auto bus wagen laster wrack
stabilise: stabilisier unterbau abstuetz abspann unterbaut sichern_gegen
collapse: einsturz einstuerz truemmer neigt risse eingestuerzt haengt_durch beton
cordon: absperr sperr sperrt flatterband gefahrenbereich sicherheitsabstand absicher dichtmach
  absperrgrenze vollsperr sperrbereich
road: strasse verkehr fahrbahn autobahn umleitung
mayday: mayday notruf notfall atemschutzunfall notlage
rit: sicherheitstrupp sicherungstrupp rettungstrupp reservetrupp reserve sitr rettungs_trupp
  sicherheits_trupp
radio_silence: funkstille funkdisziplin freihalt freizuhalt funkverkehr
channel: kanal rufgruppe sprechgruppe funk funkstille
evacuate: rueckzug raeumung raeumen raeumt geraeumt evakuier zurueckzieh zurueckgezogen verlass
  rueckzieh
roll_call: vollzaehlig staerke durchzaehl durchgezaehlt alle_da komplett zaehlt_durch
  mannschaftsstand
air: druck drueck luft bar flasche luftvorrat atemluft
relief: abloesung abloesen abgeloest austausch pause abloes
hazmat: gefahrgut gefahrstoff schadstoff stoff abc cbrn chemikal saeure lauge chlor ammoniak produkt
  fluessigkeit giftig aetzend
container: behaelter fass faesser tank ibc kanister
identify: identifizier kennzeichn etikett un warntafel gefahrzettel papiere datenblatt ladepapier
  befoerderungspapier lieferschein frachtbrief stoffnummer gefahrnummer kemler
leak: leck leckage undicht austritt auslauf ausgelaufen ausgetreten lache
fuel: kraftstoff diesel benzin oel propan betriebsstoff heizoel treibstoff oeltank oelsperre
contain: abdicht dicht dichtet abgedichtet auffang bindemittel binder verschliess eindeich daemmt
  daemm wall abstreu streut umpump abpump dichtkissen
drain: gully einlauf kanalisation kanaleinlauf schacht abwasser
cloud: wolke dampf daempfe nebel schwaden
measure: mess messung messen misst gemessen messwert messfahrt ppm probe konzentration messt beprobt
  nachweis
decon: dekon dekontamin dusch hygiene
protective: csa schutzanzug atemschutz pa pressluftatmer anzug
weather: wetter wind windrichtung sturm unwetter boeen
camera: kamera waermebild foto bild video
light: licht leucht beleucht scheinwerfer
fireline: schneise wundstreifen flanke
boat: boot wasserrett
rope: seil abseil trage schleifkorb dreibein leine
animal: tier tiere vieh kuh kuehe rind rinder pferd hund katze tierarzt veterinaer tierrett
lift: aufzug fahrstuhl
ready: bereit steht stehen
end: uebungsende einsatzende abrueck einsatz_beendet uebung_beendet
pause: unterbrech unterbroch anhalt
resume: fortsetz fortgesetzt
exercise: uebung
real: realfall echt
temperature: temperatur hitze heiss grad
cancel: aufgehoben aufheb entwarnung freigegeben freigabe
door: tuer haustuer tor eingang rolltor luke
window: fenster balkon scheibe
dig: ausgrab graben schaufel schutt
watch: beobacht ueberwach
assist: helfen helft hilft unterstuetz
sprinkler: sprinkler loeschanlage
flood: hochwasser sandsack sandsaecke deich auspump lenz damm sandsaeck tauchpumpe
tent: zelt
walking: gehfaehig leichtverletzt gruen
expert: statiker fachberater sachverstaendig gutachter giftnotruf tuis notfallmanager
rail: gleis schiene bahn zugverkehr
trench: baugrube grube
catering: verpflegung kaffee getraenke essen
fault: defekt ausgefallen ausfall stoerung panne kaputt
tow: abschlepp kran bagger bergungsunternehm
"""
