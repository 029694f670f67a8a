// The particle field.

// The velocity after the pointer's push of `push / r` along `offset`, whose length is r.
template <class T>
BILLOW_FORMULA Vec2<T> repel(Vec2<T> velocity, Vec2<T> offset, const ParticleStep<T>& step) {
  const T r_squared = mul_add(offset.x, offset.x, mul_add(offset.y, offset.y, step.softening));
  return mul_add(offset, select(r_squared < step.reach_squared, step.push / r_squared, T(0.0F)),
                 velocity);
}

template <class T>
BILLOW_FORMULA Vec2<T> limit_speed(Vec2<T> velocity, T max_speed) {
  const T speed_squared =
      mul_add(velocity.x, velocity.x, mul_add(velocity.y, velocity.y, T(1e-37F)));
  return velocity * min(max_speed * inverse_sqrt(speed_squared), T(1.0F));
}

// Keeps one coordinate between 0 and `wall`.
template <class T>
BILLOW_FORMULA void bounce(T& position, T& velocity, T wall, T rebound) {
  const T inside = min(max(position, T(0.0F)), wall);
  velocity = select(differ(inside, position), velocity * rebound, velocity);
  position = inside;
}

template <class T>
BILLOW_FORMULA Particle<T> step_particle(Particle<T> particle, const ParticleStep<T>& step) {
  Vec2<T> velocity = particle.velocity + step.fall;
  velocity = repel(velocity, particle.position - step.pointer, step);
  velocity = limit_speed(velocity, step.max_speed);
  Vec2<T> position = mul_add(velocity, step.dt, particle.position);
  bounce(position.x, velocity.x, step.box.x, step.rebound);
  bounce(position.y, velocity.y, step.box.y, step.rebound);
  return {position, velocity};
}
