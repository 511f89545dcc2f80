/* Testing the line of a blow or a shot against the terrain. */
#include "world/reach.h"

#include "terrain/sight_line.h"

bool has_line_to_circle(const Agent *agent, Vec from, Vec centre, float radius) {
    const Terrain *terrain = &agent->world->terrain;
    float length = distance(from, centre);
    if (length <= radius) return true;
    AirPoint start = eye_at(terrain, from), end = eye_at(terrain, centre);
    /* Ranges are measured on the map, but no arm reaches up a cliff. */
    bool is_blow = agent->archetype->config->attack.mode != MUSTER_MODE_PROJECTILE;
    if (is_blow && fabsf(end.z - start.z) > EYE_HEIGHT + agent->archetype->range + agent->archetype->radius + radius)
        return false;
    return terrain_first_shot_contact(terrain, start, end) >= 1 - radius / length;
}

bool has_ground_in_reach(const Agent *agent, float tolerance) {
    Vec from = agent_position(agent), point = agent_nav(agent)->ordered_to;
    return distance(from, point) <= agent->archetype->range + agent->archetype->radius + tolerance &&
           (!may_lack_line(agent) || has_line_to_circle(agent, from, point, 0));
}
