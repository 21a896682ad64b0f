"""The English words of exercise plans, and what the radio says in their place."""

# The titles of a plan's columns, best first, without spaces and punctuation.
COLUMNS = {
    "action": "expectedaction expectedactions expectedplayeraction expectedplayeractions "
    "expectedresponse expectedplayerresponse expectedparticipantresponse expectedoutcome "
    "anticipatedaction anticipatedresponse requiredaction desiredresponse expected expectation "
    "playeraction action actions response task criticaltask",
    "number": "number no nr num injectnumber injectno eventnumber eventno mselnumber mselno seqno "
    "sequencenumber seq serial ser item itemno line id injectid eventid",
    "time": "time injecttime eventtime deliverytime plannedtime scheduledtime offset timeoffset "
    "timeoroffset elapsed elapsedtime exercisetime scenariotime clocktime realtime datetime "
    "datetimedelivered starttime start when t minute minutes",
    "date": "date",
    "allowed": "timeallowed allowed allowedtime timelimit limit within deadline dueby due by "
    "responsetime targettime timeframe window maxtime duration",
    "who": "whoshouldact who whoacts responsibleplayer responsibleunit responsible responsibility "
    "actor actionby assignedto unit units player players recipientplayer recipientplayers "
    "recipient to receiver agency role",
    "inject": "inject injectdescription eventdescription description message injecttext event "
    "eventsynopsis synopsis situation scenario trigger subject",
    "type": "eventtype expectedevent expectedeventtype type",
    "benchmark": "benchmark milestone",
}
EXPECTED = ("expected", "anticipated")
OFFSET_TITLE = r"offset|elapsed|\bmin|\bt ?\+"
CLOCK_TITLE = r"clock|real"
TIME_UNITS = {3600: "h hr hrs hour hours", 60: "m min mins minute minutes"}
TIME_UNITS[1] = "s sec secs second seconds"
TIME_FILLERS = "within in max maximum up to about approx under plus and"
START = "t h e x start startex"
AT_ONCE = ("immediately", "immediate", "at once", "asap")
NOTHING = ("n/a", "na", "none", "tbd", "open", "ongoing")
DISPATCH = "dispatch dispatcher disp control comms communications alarm central"
TO_DISPATCH = (
    r"(?:to|with|from|(?:tell|give|ask|inform|advise|update)s?|notify|notifies) "
    r"(?:the )?(?:dispatch(?:er)?|control room)"
)
ANYONE = "any anyone all everyone players"
THEM = "him|her|them"
TOWARDS = "to from"

# How an action is carried out on the air. These words say nothing of its subject.
MANNERS = {
    "order": "assign order direct designate appoint send task instruct tell deploy commit nominate "
    "name have_a deployment assignment_of",
    "request": "request ask call_for summon order_up obtain query inquire enquire",
    "report": "report notify inform information advise pass announce declare relay pass_on "
    "transmit update give provide communicate broadcast radio state describe brief issue "
    "notification message tell_dispatch warn_of log",
    "finish": "complete finish conclude done completion completed",
    "begin": "begin start initiate commence acknowledge confirm accept read_back readback begun "
    "acknowledgement acknowledgment",
}
FILLERS = (
    "is are be been was were has have had do does it its they their them he she his her we our you "
    "this that these those as if when what where who which whether all any each every some up out "
    "off over about after before then there also not no should must will shall can may need get "
    "make conduct perform carry ensure establish set set_up put take keep go use crew unit company "
    "team personnel member player incident scene radio appropriate immediately proper whole entire "
    "operation via per first initial find_out create advance move point area space officer most "
    "obtain result attack_crew attack_team call formal formally assume arrange organise organize "
    "apply effect place main new level site system equipment work action necessary required "
    "relevant available_to remaining affected being would him while well further_to as_needed "
    "start_of establishment early continuous ongoing detail specific proceed_to"
)

# Words that may stand for each other. They match in any inflection, and _ joins a phrase.
# All languages have the same topics, and review/topics.py says how they relate.
TOPICS = """
command: command ic commander in_charge take_charge take_over leadership oic assume_command
  transfer_of_command unified assume relieve_you incident_commander
arrive: arrive arrival on_scene on_location in_attendance pull_up level_one on_site in_position
  staged pulling_up
respond: dispatch respond en_route enroute rolling mobile on_the_way turn_out first_alarm assignment
  proceed attend mobilise mobilize tone tone_out page responding
size_up: size_up sizeup situation_report sitrep conditions showing informative working_fire
  can_report progress_report status_report methane scene_assessment initial_report arrival_report
  radio_report situation windshield progress condition briefing
survey: 360 walk_around walkaround lap recon reconnaissance reconnoitre survey scout overflight
  walk_round assessment overview rear circle perimeter_check aerial_assessment
strategy: strategy offensive defensive exterior_operation tactical_mode oscar transitional mode
  marginal surround_and_drown
sector: division sector sectorise sectorize branch group supervise supervisor sector_commander
  span_of_control ops operations_chief lobby_control
staging: staging stage rendezvous rvp marshalling holding_area level_two staged base stand_by park
command_post: command_post icp control_point command_unit command_vehicle forward_command bridgehead
safety_officer: safety_officer iso
alarm: second_alarm third_alarm greater_alarm additional_alarm upgrade make_pumps mutual_aid
  reinforcement strike_team task_force fill_it_out balance escalate assistance_message resources
  alarm_level box working_fire full_still make_up second_assignment escalation backup_units
more: more additional another further extra second_ambulance one_more two_more
search: search primary primary_search secondary sweep look_for go_through comb all_clear hunt
  door_to_door canvass room_by_room
secondary: secondary second_search final_search again one_more_time recheck second_sweep second_time
  second_pass
check: check inspect examine assess investigate evaluate look_at verify test scan examination
  inspection verification status
find: find found locate discover spot got_one reach hands_on got_him got_her have_him have_her
clear: clear negative nobody nothing_found empty no_one vacant unoccupied
missing: missing unaccounted overdue lost can't_find unseen discrepancy
trapped: trapped pinned entrapped stuck wedged entangled buried caught entrapment cut_off confined
  stranded
rescue: rescue remove extricate extrication free bring_out bringing pull_out carry_out grab recover
  snatch drag retrieve release pluck bearer removal freed loose disentangle extract extraction
  stokes bring_down get_her get_him lead_out evacuee
handover: take_over hand_over hand_off turn_over meet receive transfer handoff delivered
victim: victim patient casualty occupant resident person people civilian injured hurt man woman male
  female child kid boy girl baby worker employee passenger driver motorist guest tenant homeowner
  father mother dad mom husband wife student hiker manikin dummy guy lady children gentleman
  daughter son folks caller rider contractor laborer labourer staff someone somebody teenager infant
  spouse wounded injury visitor public pedestrian pupil inmate shopper customer neighbour neighbor
  elderly
unconscious: unconscious unresponsive
dead: dead deceased fatality doa black body death died fatal
coroner: coroner medical_examiner morgue mortuary
count: count number total tally how_many estimate figures census all_told
triage: triage sort category tag ribbon sieve red yellow green immediate delayed minor priority
  critical urgent retriage upgrade downgrade colors colours
mass_casualty: mci mass_casualty major_incident multi_casualty
treat: treat treatment care first_aid cpr resuscitate oxygen bandage medical_aid tarp
  casualty_clearing collection_point splint iv als splinting patch_up neb assess_patient
  defibrillate airway tourniquet
transport: transport convey loading load ferry depart transportation leaving_for
  evacuation_of_patients
hospital: hospital trauma_center trauma_centre bed emergency_room clinic burn_center infirmary er
  memorial medical_center receiving_facility trauma
ambulance: ambulance ems medic paramedic bls medical
doctor: doctor physician surgeon
helicopter: helicopter helo medevac air_ambulance hems landing_zone lz life_flight air_medical
  aviation copter medflight
aircraft: air_tanker airtanker aircraft air_attack air_support retardant drop bucket
drone: drone uav uas aerial_view fly
robot: robot ugv
police: police pd law_enforcement law sheriff deputy trooper cop patrol constable officer_on_scene
  crowd_control highway_patrol state_police
media: media press pio public_information news reporter journalist
agency: environmental epa regulator health_department authority council municipality mayor
  emergency_management eoc osha inspector dep deq health water_authority coast_guard
investigator: investigator investigation marshal arson cause
welfare: red_cross shelter reception rest_centre displaced chaplain counselling reunification family
  families relative peer_support counselor accommodation housing salvation_army relief_agency
register: register registration roster manifest
warn: warn warning alert shelter_in_place siren reverse_911 caution hazard danger heads_up
  be_advised watch_out notify_residents advisory tones air_horn
utilities: utility utilities gas power electric electricity electrical meter breaker energize
  energise wire power_line voltage battery ignition power_company gas_company electrician solar pv
shut: shut shut_off shut_down secure isolate kill turn_off cut_off disconnect close off stop control
  shutdown shutoff isolation trip lockout lock_out
valve: valve
water_supply: water_supply supply hydrant plug draft shuttle tender relay_pumping standpipe fdc
  lay_in dry_riser open_water pond feed fill refill water_source main tanker lay charge header riser
  supply_line ldh five_inch nurse resupply drafting fill_site
hose: hose line handline hoseline attack_line preconnect crosslay jet branch nozzle hosereel stretch
  reel inch deuce
attack: attack water_on water flowing hit suppress suppression extinguish knock knockdown
  apply_water fight firefighting agent
master_stream: master_stream deck_gun monitor ladder_pipe fog spray curtain stream elevated
  ladderpipe drown
foam: foam blanket
cool: cool cooling wet
fire: fire flame blaze burning seat
control: under_control control contained containment hold knocked_down knockdown surrounded
  forward_progress stop_message surround stabilised darken
fire_out: fire_out fire's_out extinguished extinction extinguishment
extension: extension spread extend spot_fire slopover
exposure: exposure protect protection defend neighbouring neighboring adjacent next_door shield
  structure_defense structure_protection
overhaul: overhaul mop_up hot_spot damp_down pull_ceiling open_up turn_over ceiling mop smoulder
  smolder
salvage: salvage property_conservation covers contents valuables
smoke: smoke
ventilate: ventilate ventilation vent fan ppv skylight hole bulkhead scuttle smoke_removal blower
  pressurize pressurise outlet exhaust louver positive_pressure air_out clear_the_smoke
open: open opening access cut breach
force: force forcible pop break_in irons locked pry forcible_entry halligan
enter: enter entry inside interior go_in going_in committed
outside: outside exit out_of come_out leave egress
ladder: ladder aerial portable tower stick basket height turntable platform
roof: roof rooftop deck
attic: attic cockloft loft roof_space void
basement: basement cellar
upstairs: upstairs upper second_floor floor_two top_floor third_floor above division_two
ground: ground_floor first_floor floor_one division_one downstairs
stairs: stair stairway stairwell staircase landing
building: building house structure home dwelling apartment flat premises warehouse room floor
  kitchen bedroom office hallway corridor lobby garage barn shed shop store hall
vehicle: vehicle car bus coach van truck pickup lorry sedan minivan trailer cab apparatus appliance
  rig train railcar locomotive
stabilise: stabilise stabilize crib chock shore shoring strut stabilization solid brace panel
  secure_the_vehicle airbag
collapse: collapse sag lean unstable cave crack bulge structural spongy
cordon: cordon perimeter zone tape exclusion isolation barrier keep_back deny_entry block crowd
  bystander hot_zone warm_zone cold_zone isolate_the_area standoff
road: road street traffic highway lane motorway detour roadblock
mayday: mayday distress emergency_traffic firefighter_down ba_emergency lunar downed_firefighter
  lost_firefighter emergency_button pass_alarm adsu
rit: rit ric fast rapid_intervention on_deck standby backup back_up emergency_crew two_out reserve
  rescue_team emergency_team safety_team
radio_silence: radio_silence off_the_air clear_the_channel clear_the_air emergency_traffic
channel: channel talkgroup frequency radio_silence off_the_air
evacuate: evacuate evacuation withdraw withdrawal abandon back_out pull_out get_out retreat
  everybody_out muster assembly_point all_out disengage pull_back fall_back withdrawn
roll_call: par roll_call accountability account_for all_accounted headcount head_count all_present
  roll count_heads accounted
air: air pressure psi bar cylinder bottle scba vibralert gauge low_air breathing_apparatus pound
relief: relief relieve rehab rehabilitation recycle rotate replace swap rest fresh
hazmat: hazmat hazardous chemical product substance material acid chlorine ammonia toxic flammable
  corrosive corrosion gas_leak
container: container drum barrel tank tote
identify: identify identification placard label un_number sds manifest shipping_papers erg guide
  guidebook sheet papers name_the_product
leak: leak spill release runoff run_off seep puddle flowing_out
fuel: fuel diesel gasoline petrol oil propane
contain: contain dike dam absorbent boom plug patch seal divert clamp cap kit pad berm
drain: drain sewer gutter waterway creek
cloud: cloud plume vapour vapor fumes
measure: measure reading monitoring meter ppm parts_per_million sample detector atmosphere monitor
  test lel oxygen_level concentration detect
decon: decon decontaminate decontamination wash rinse shower
protective: ppe suit protective level_a splash encapsulate level_b
weather: weather wind humidity forecast storm gust upwind downwind
camera: camera thermal tic picture photo image video
light: light lighting illuminate floodlight
fireline: fireline fire_line dozer handcrew firebreak anchor flank containment_line
escape: escape_route safety_zone lookout lces
boat: boat swiftwater raft
rope: rope haul lower belay litter stretcher sled cot hoist tripod winch
animal: animal livestock cattle horse pet dog cat
lift: elevator lift
ready: ready operational available in_service up_and_running in_place
end: end endex terminate termination demobilise demobilize stand_down close_the_incident conclude
  return demob stand_easy
pause: pause suspend halt freeze stop interrupt
resume: resume restart continue
exercise: exercise drill play
real: real real_world no_duff actual
temperature: temperature heat hot degrees cold
cancel: cancel resolved disregard all_safe rule_out scratch lift
door: door gate entrance doorway hatch
window: window balcony
dig: dig shovel excavate tunnel debris rubble
watch: watch observe monitor eyes_on guard
assist: assist help support give_a_hand
sprinkler: sprinkler
flood: flood sandbag pump_out dewater levee
tent: tent
walking: walking_wounded ambulatory walker walking minor green
expert: engineer specialist advisor adviser technician chemist poison_control chemtrec
rail: rail railroad railway track trackside
trench: trench excavation hole spoil
catering: food meal catering coffee sandwich refreshment drinking_water
fault: breakdown broke broken failure fail malfunction out_of_service defect
tow: tow wrecker crane recovery_truck excavator
"""
