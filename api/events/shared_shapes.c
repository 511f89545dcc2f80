/* These tables describe the objects that events and views both contain, for the OpenAPI document. */
#include "api/events/shapes.h"

#include "muster/world.h"

static const ApiMember outcome[] = {
    {"winner", API_INTEGER, API_NULLABLE, .help = "A team, or null for a draw. Of allies it is the lowest."},
    {"winners", API_INTEGER, API_LIST | API_OPTIONAL,
     .help = "All teams of the winning side, in a world with alliances."},
    {"tick", API_INTEGER, .help = "When it was decided."},
    {"reason", API_ENUM, .names = &muster_outcome_reason_names, .help = "Why it ended."},
};
const ApiShape api_outcome_shape = {"Outcome", "How a battle ended.", API_MEMBERS(outcome)};

static const ApiMember statistics[] = {
    {"totalDamage", API_NUMBER, .help = "Dealt."},
    {"totalDamageTaken", API_NUMBER, .help = "Health lost."},
    {"totalKills", API_INTEGER, .help = "Killing hits dealt."},
    {"totalScore", API_NUMBER, .help = "For those kills."},
    {"totalTime", API_NUMBER, .help = "Seconds lived."},
};
const ApiShape api_statistics_shape = {"Statistics", "The totals of one agent.", API_MEMBERS(statistics)};

static const ApiMember transform[] = {
    {"translation", API_VECTOR, .length = 3, .help = "In metres."},
    {"rotation", API_VECTOR, .length = 4, .help = "A unit quaternion x, y, z, w."},
    {"scale", API_VECTOR, .length = 3, .help = "Along x, y and z."},
};
static const ApiShape transform_shape = {"HostTransform", "A place, a rotation and a scale.", API_MEMBERS(transform)};

static const ApiMember component[] = {
    {"id", API_INTEGER, .help = "The same for the host's whole life."},
    {"system", API_ENUM, .names = &muster_fx_system_names, .help = "Which of Unreal's particle systems."},
    {"asset", API_TEXT, .help = "From the config."},
    {"release", API_ENUM, API_LIST | API_OPTIONAL, .names = &muster_release_step_names,
     .help = "On DESTROY: the steps that release it, in order."},
};
static const ApiShape component_shape = {"FxComponent", "One unbatched effect of a host.", API_MEMBERS(component)};

static const ApiMember placement[] = {
    {"attachToId", API_INTEGER, .help = "Its parent; -1 for none."},
    {"attachToProjectileId", API_INTEGER, API_OPTIONAL,
     .help = "The projectile that it follows, if any; -1 for a seat under fog."},
    {"spawnTransform", API_SHAPE, .shape = &transform_shape, .help = "Where it is now."},
    {"spawnEventParentTransform", API_SHAPE, .shape = &transform_shape, .help = "Its parent's, at the request."},
    {"spawnEventWorldTransform", API_SHAPE, .shape = &transform_shape, .help = "Its own, at the request."},
    {"initialRelativeTransform", API_SHAPE, .shape = &transform_shape, .help = "Its offset from the parent."},
    {"launchSpeed", API_NUMBER, .help = "Passed through from the request."},
    {"isPooled", API_BOOLEAN, .help = "Whether its slot was reused."},
    {"pairedFxEntity", API_INTEGER, .help = "The id of the entity that lives and dies with its slot."},
    {"components", API_SHAPE, API_LIST, .shape = &component_shape, .help = "None while it is delayed."},
};
const ApiShape api_fx_placement_shape = {"FxPlacement", "A host's config, and where it is.", API_MEMBERS(placement),
                                         .config = &muster_fx_config_schema};
