// What moves a cloth's vertices beside its weave: gravity, air, damping and pins. A vertex whose
// weight (inverse mass) is 0 is held, and travels to its target at a steady speed.

// Far beyond any real cloth. It keeps squares finite whatever pins and colliders do.
inline constexpr float fastest_vertex = 1e4F;  // m/s

template <class T>
BILLOW_FORMULA Mask<T> is_free(T weight) {
  return weight > T(0.0F);
}

// Close to sin(2π turns), and much cheaper.
template <class T>
BILLOW_FORMULA T wave(T turns) {
  const T phase = turns - floor(turns + T(0.5F));
  return phase * mul_add(abs(phase), T(-16.0F), T(8.0F));
}

// Gusts are three slanted waves a metre or two long.
template <class T>
BILLOW_FORMULA Vec3<T> wind_at(Vec3<T> p, const ClothStep<T>& step) {
  const Vec3<T> gust{wave(dot(p, Vec3<T>{T(0.21F), T(0.47F), T(0.31F)}) + step.gust_turns.x),
                     wave(dot(p, Vec3<T>{T(0.53F), T(0.19F), T(-0.41F)}) + step.gust_turns.y),
                     wave(dot(p, Vec3<T>{T(-0.61F), T(0.37F), T(0.23F)}) + step.gust_turns.z)};
  return mul_add(gust, step.gust_speed, step.wind);
}

// The air presses on cloth as on a flat plate, along the normal: at a slant that is both drag and
// lift. A little more rubs along it. `p` is relative to where the cloth's origin started.
template <class T>
BILLOW_FORMULA Vec3<T> air_acceleration(Vec3<T> p, Vec3<T> velocity, Vec3<T> normal_sum,
                                        const ClothStep<T>& step) {
  constexpr float skin_friction = 0.03F;
  const Vec3<T> flow = wind_at(p + step.base, step) - velocity;
  const T speed_squared = safe_square(flow);
  // Held for a round, a greater rate would carry the cloth past the air's own speed.
  const T rate =
      min(step.drag * speed_squared * inverse_sqrt(speed_squared), step.inverse_h / step.round);
  const T facing = dot(flow, normal_sum) * rough_inverse(safe_square(normal_sum) + T(1e-6F));
  return mul_add(normal_sum, facing * T(1 - skin_friction), flow * T(skin_friction)) * rate;
}

template <class T>
BILLOW_FORMULA Vec3<T> add_push(Vec3<T> sum, Vec3<T> normal, T push) {
  return mul_add(normal, push, sum);
}

// `bending` is the sum of the pushes at the vertex's corners.
template <class T>
BILLOW_FORMULA Vec3<T> body_acceleration(Vec3<T> bending, T weight, const ClothStep<T>& step) {
  return mul_add(bending, weight * step.rigidity, step.gravity);
}

// A vertex's tug is the velocity that its threads gave it in a substep. The next one starts with a
// share of that, so its sweep, which gives `shift`, has only the rest to find.
template <class T>
BILLOW_FORMULA Vec3<T> next_tug(Vec3<T> tug, Vec3<T> shift, const ClothStep<T>& step) {
  return clamp(mul_add(shift, step.inverse_h, tug * step.carried), T(fastest_vertex));
}

// The same force gives a tug in proportion to the substep. The limit keeps a very short one's
// rounding from being magnified.
template <class T>
BILLOW_FORMULA Vec3<T> tug_for_frame(Vec3<T> tug, T last_h, const ClothStep<T>& step) {
  return tug * (step.h / max(last_h, step.h * T(0.25F)));
}

// The velocity with which a substep starts.
template <class T>
BILLOW_FORMULA Vec3<T> accelerate(Vec3<T> velocity, Vec3<T> acceleration, Vec3<T> tug, T weight,
                                  const ClothStep<T>& step) {
  return select(is_free(weight),
                mul_add(acceleration, step.h, mul_add(tug, step.carried, velocity)), velocity);
}

template <class T>
BILLOW_FORMULA Vec3<T> position_after(Vec3<T> position, Vec3<T> velocity, T time) {
  return mul_add(velocity, time, position);
}

// Takes the shift into the velocity, with which the vertex then travels through the substep.
// `start` is the vertex as the substep found it, which a held one sticks to.
template <class T>
BILLOW_FORMULA Moving<T> take_shift(Moving<T> vertex, Vec3<T> start, T weight,
                                    const ClothStep<T>& step) {
  const Vec3<T> none{T(0.0F), T(0.0F), T(0.0F)};
  const T most = select(is_free(weight), T(fastest_vertex) * step.h, T(0.0F));
  const Vec3<T> shift = clamp(vertex.shift, most);
  return {select(is_free(weight), vertex.position, start),
          mul_add(shift, step.inverse_h, vertex.velocity), none};
}

// Damping slows motion relative to the held vertices or, when there are none, to the whole cloth.
// `counted` is 1 for a vertex that belongs to a triangle, else 0.
template <class T>
BILLOW_FORMULA Moments<T> vertex_moments(Vec3<T> p, Vec3<T> v, T weight, T counted,
                                         const ClothStep<T>& step) {
  const T mass =
      counted * select(is_free(weight), (T(1.0F) - step.held) / max(weight, T(1e-30F)), T(1.0F));
  const Vec3<T> first = p * mass;
  return {mass,
          first,
          v * mass,
          cross(first, v),
          times(first, p),
          {first.y * p.z, first.z * p.x, first.x * p.y}};
}

template <class T>
BILLOW_FORMULA Moments<T> add_moments(Moments<T> a, Moments<T> b) {
  return {a.weight + b.weight,   a.first + b.first,     a.momentum + b.momentum,
          a.angular + b.angular, a.squares + b.squares, a.products + b.products};
}

template <class T>
BILLOW_FORMULA RigidMotion<T> fit_motion(Moments<T> sums, T heaped, const ClothStep<T>& step) {
  const T per_weight = T(1.0F) / max(sums.weight, T(1e-30F));
  const Vec3<T> c = sums.first * per_weight;
  const Vec3<T> velocity = sums.momentum * per_weight;
  // Scaled to at most 1, so that the determinant cannot overflow.
  const T unit = T(1.0F) / mul_add(sums.squares.x + sums.squares.y + sums.squares.z, per_weight,
                                   step.cell * step.cell);
  const Vec3<T> angular = (sums.angular * per_weight - cross(c, velocity)) * unit;
  const Vec3<T> spread = (sums.squares * per_weight - times(c, c)) * unit;
  const Vec3<T> off =
      (Vec3<T>{c.y * c.z, c.z * c.x, c.x * c.y} - sums.products * per_weight) * unit;
  // Pins in a line leave the spin about it open. This addition settles it at none.
  const T settle(2e-5F);
  const Vec3<T> on{spread.y + spread.z + settle, spread.z + spread.x + settle,
                   spread.x + spread.y + settle};
  const Vec3<T> x{on.x, off.z, off.y};
  const Vec3<T> y{off.z, on.y, off.x};
  const Vec3<T> z{off.y, off.x, on.z};
  const Vec3<T> spin =
      Vec3<T>{dot(cross(y, z), angular), dot(cross(z, x), angular), dot(cross(x, y), angular)} *
      (T(1.0F) / max(dot(x, cross(y, z)), T(1e-15F)));
  const Vec3<T> cells = mul_add(c, T(1.0F) / step.cell, Vec3<T>{T(0.5F), T(0.5F), T(0.5F)});
  return {c, velocity, spin, Vec3<T>{floor(cells.x), floor(cells.y), floor(cells.z)} * step.cell,
          heaped};
}

// In a heap, the rubbing of yarns ends small motions that damping alone would let ring for minutes.
inline constexpr float calm_speed = 0.1F;  // m/s
inline constexpr float calm_rate = 20;     // 1/s

// A vertex's velocity for a new frame. `target` counts from the same origin as `p`.
template <class T>
BILLOW_FORMULA Vec3<T> begin_frame(Vec3<T> p, Vec3<T> v, T weight, Vec3<T> target,
                                   RigidMotion<T> motion, const ClothStep<T>& step) {
  const Vec3<T> rigid = motion.velocity + cross(motion.spin, p - motion.center);
  const T slowness =
      max(mul_add(dot(rigid - v, rigid - v), T(-1 / (calm_speed * calm_speed)), T(1.0F)), T(0.0F));
  const T calming = motion.heaped * slowness * T(calm_rate) / (step.frame_rate + T(calm_rate));
  const Vec3<T> damped = mul_add(rigid - v, max(step.damping, calming), v) + step.kick;
  const T speed_squared = safe_square(damped);
  const Vec3<T> limited =
      damped * select(speed_squared < step.least_speed * step.least_speed, T(0.0F),
                      min(T(fastest_vertex) * inverse_sqrt(speed_squared), T(1.0F)));
  return select(is_free(weight), limited, (target - p) * step.frame_rate);
}

template <class T>
BILLOW_FORMULA Vec3<T> turned(Vec3<T> v, Corners<T> axes) {
  return mul_add(axes.a, v.x, mul_add(axes.b, v.y, axes.c * v.z));
}

// Of two strains, the one farther from zero.
template <class T>
BILLOW_FORMULA T larger_strain(T a, T b) {
  return select(abs(a) > abs(b), a, b);
}

// The triangle's normal times twice its area, and the larger strain of the edges at each corner.
template <class T>
BILLOW_FORMULA Facet<T> describe_triangle(Corners<T> x, Hinges<T> hinges) {
  const Vec3<T> rest = edge_ratios(hinges) * hinges.double_area;
  const Vec3<T> squares{safe_square(x.c - x.b) / rest.x, safe_square(x.a - x.c) / rest.y,
                        safe_square(x.b - x.a) / rest.z};
  const Vec3<T> strains{mul_add(squares.x, inverse_sqrt(squares.x + T(1e-30F)), T(-1.0F)),
                        mul_add(squares.y, inverse_sqrt(squares.y + T(1e-30F)), T(-1.0F)),
                        mul_add(squares.z, inverse_sqrt(squares.z + T(1e-30F)), T(-1.0F))};
  return {cross(x.b - x.a, x.c - x.a),
          {larger_strain(strains.y, strains.z), larger_strain(strains.z, strains.x),
           larger_strain(strains.x, strains.y)}};
}

// Gathers describe_triangle's results at a vertex.
template <class T>
BILLOW_FORMULA Tagged<T> add_corner(Tagged<T> sum, Tagged<T> corner) {
  return {sum.vector + corner.vector, larger_strain(sum.tag, corner.tag)};
}

// A vertex in no face gets a normal that points up.
template <class T>
BILLOW_FORMULA Vec3<T> smooth_normal(Vec3<T> sum) {
  return normalize(select(dot(sum, sum) > T(1e-30F), sum, Vec3<T>{T(0.0F), T(1.0F), T(0.0F)}));
}
