// Vector arithmetic for the formulas.

template <class T>
using Mask = decltype(std::declval<T>() < std::declval<T>());

template <class T>
BILLOW_FORMULA Vec2<T> operator+(Vec2<T> a, Vec2<T> b) {
  return {a.x + b.x, a.y + b.y};
}

template <class T>
BILLOW_FORMULA Vec2<T> operator-(Vec2<T> a, Vec2<T> b) {
  return {a.x - b.x, a.y - b.y};
}

template <class T>
BILLOW_FORMULA Vec2<T> operator*(Vec2<T> a, T scale) {
  return {a.x * scale, a.y * scale};
}

// a * scale + b
template <class T>
BILLOW_FORMULA Vec2<T> mul_add(Vec2<T> a, T scale, Vec2<T> b) {
  return {mul_add(a.x, scale, b.x), mul_add(a.y, scale, b.y)};
}

template <class T>
BILLOW_FORMULA T dot(Vec2<T> a, Vec2<T> b) {
  return mul_add(a.x, b.x, a.y * b.y);
}

template <class T>
BILLOW_FORMULA Vec3<T> operator+(Vec3<T> a, Vec3<T> b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}

template <class T>
BILLOW_FORMULA Vec3<T> operator-(Vec3<T> a, Vec3<T> b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}

template <class T>
BILLOW_FORMULA Vec3<T> operator*(Vec3<T> a, T scale) {
  return {a.x * scale, a.y * scale, a.z * scale};
}

// a * scale + b
template <class T>
BILLOW_FORMULA Vec3<T> mul_add(Vec3<T> a, T scale, Vec3<T> b) {
  return {mul_add(a.x, scale, b.x), mul_add(a.y, scale, b.y), mul_add(a.z, scale, b.z)};
}

template <class T>
BILLOW_FORMULA T dot(Vec3<T> a, Vec3<T> b) {
  return mul_add(a.x, b.x, mul_add(a.y, b.y, a.z * b.z));
}

template <class T>
BILLOW_FORMULA Vec3<T> select(Mask<T> condition, Vec3<T> yes, Vec3<T> no) {
  return {select(condition, yes.x, no.x), select(condition, yes.y, no.y),
          select(condition, yes.z, no.z)};
}

template <class T>
BILLOW_FORMULA Vec3<T> cross(Vec3<T> a, Vec3<T> b) {
  return {mul_add(a.y, b.z, -(a.z * b.y)), mul_add(a.z, b.x, -(a.x * b.z)),
          mul_add(a.x, b.y, -(a.y * b.x))};
}

// Member by member.
template <class T>
BILLOW_FORMULA Vec3<T> times(Vec3<T> a, Vec3<T> b) {
  return {a.x * b.x, a.y * b.y, a.z * b.z};
}

// The squared length, but never zero, so that it can be divided by.
template <class T>
BILLOW_FORMULA T safe_square(Vec3<T> a) {
  return mul_add(a.x, a.x, mul_add(a.y, a.y, mul_add(a.z, a.z, T(1e-36F))));
}

template <class T>
BILLOW_FORMULA Vec3<T> normalize(Vec3<T> a) {
  return a * inverse_sqrt(safe_square(a));
}

// Between -limit and limit.
template <class T>
BILLOW_FORMULA T clamp(T a, T limit) {
  return min(max(a, -limit), limit);
}

template <class T>
BILLOW_FORMULA Vec3<T> clamp(Vec3<T> a, T limit) {
  return {clamp(a.x, limit), clamp(a.y, limit), clamp(a.z, limit)};
}

// `v` turned about a unit axis.
template <class T>
BILLOW_FORMULA Vec3<T> spun(Vec3<T> v, Vec3<T> axis, T angle) {
  const Vec3<T> vector = axis * sin(T(0.5F) * angle);
  const Vec3<T> twice = cross(vector, v) * T(2.0F);
  return mul_add(twice, sin(mul_add(angle, T(-0.5F), T(1.5707963F))), v) + cross(vector, twice);
}
