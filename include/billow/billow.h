// Billow for C99, and for any language that can call C. See docs/c.md.
//
// A call that fails returns a status other than BILLOW_OK, and leaves a message for its thread.
// Except after BILLOW_DEVICE_FAILED, it has changed nothing. Billow keeps none of the caller's
// pointers unless that is said. Text is UTF-8. Use a world from one thread at a time.
#ifndef BILLOW_H
#define BILLOW_H

// NOLINTBEGIN(modernize-*, performance-enum-size): this is C.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Errors

typedef enum billow_status {
  BILLOW_OK,
  BILLOW_BAD_INPUT,      // a null pointer, an unknown key, a wrong type, shape or value
  BILLOW_OUT_OF_MEMORY,  // the body does not fit in the back end's memory
  BILLOW_STALE_HANDLE,   // it was destroyed, was never made, or is another world's body
  BILLOW_NO_DEVICE,      // a GPU was required and there is none
  BILLOW_DEVICE_FAILED,  // the GPU was lost or refused a command; that world cannot go on
  BILLOW_IO_FAILED,      // a file could not be written
  BILLOW_UNEXPECTED      // a fault in Billow, or an exception from the host's callback
} billow_status;

// Of this thread's last failure, and valid until its next. Never null.
const char* billow_error_message(void);
// The parameter or argument at fault, or "".
const char* billow_error_key(void);

// Such as "0.1.0".
const char* billow_version(void);

// Handles. Ids are never reused, so a stale one is always noticed. Zero is none, and destroying
// none does nothing.

typedef struct billow_world {
  uint64_t id;
} billow_world;
typedef struct billow_body {
  uint64_t id;
} billow_body;
typedef struct billow_mesh {
  uint64_t id;
} billow_mesh;
typedef struct billow_device {
  uint64_t id;
} billow_device;

// Arrays

enum {
  BILLOW_FLOAT32,
  BILLOW_FLOAT64,
  BILLOW_UINT8,
  BILLOW_UINT16,
  BILLOW_UINT32,
  BILLOW_INT32,
  BILLOW_INT64
};

// Rows of adjacent numbers, at any alignment. Indices must have an integer type.
typedef struct billow_input {
  const void* data;
  size_t rows;
  size_t columns;
  int type;       // BILLOW_FLOAT32 and so on
  size_t stride;  // bytes from one row to the next; 0 is packed
} billow_input;

// The same, of BILLOW_FLOAT32 or BILLOW_FLOAT64. The bytes between rows are left as they are.
typedef struct billow_output {
  void* data;
  size_t rows;
  size_t columns;
  int type;
  size_t stride;
} billow_output;

// Parameters, by the names of docs/parameters.md

enum { BILLOW_NONE, BILLOW_FLAG, BILLOW_NUMBER, BILLOW_TEXT, BILLOW_ARRAY, BILLOW_MESH };

// `type` says which other member counts.
typedef struct billow_value {
  int type;
  double number;  // also a flag, as 0 or 1
  const char* text;
  billow_input array;  // also a list, such as a vector or pins, as one row or one column
  billow_mesh mesh;
} billow_value;

billow_value billow_none(void);
billow_value billow_flag(bool flag);
billow_value billow_number(double number);
billow_value billow_text(const char* text);
billow_value billow_list(const double* numbers, size_t count);
billow_value billow_array(billow_input array);
billow_value billow_mesh_value(billow_mesh mesh);

typedef struct billow_setting {
  const char* name;
  billow_value value;
} billow_setting;

// A body's defaults, changed by settings in any order.
typedef struct billow_definition {
  const char* kind;  // "cloth", "collider", "lattice", "particles", "emitter" or "force"
  const billow_setting* settings;
  size_t count;
} billow_definition;

typedef struct billow_parameter {
  const char* name;
  const char* unit;
  const char* help;
  const char* choices;  // the words that it takes, with spaces between
  int type;             // of the billow_value that it takes apart from those words
  int columns;          // of an array or a list; 0 if that is not fixed
  double low;           // the range of each number
  double high;
  bool whole;     // its numbers are integers
  bool optional;  // it may be none
  bool restarts;  // changing it returns the body to its start
} billow_parameter;

// The table of a kind's parameters, for panels and bindings. It is never freed.
billow_status billow_parameters(billow_definition definition, const billow_parameter** parameters,
                                size_t* count);

// Meshes. A body keeps its mesh, so the handle can be destroyed at any time. Cloths of one mesh
// share what is prepared from it, and step together.

// As in glTF. Matrices are column after column.
typedef struct billow_joint {
  const char* name;  // or null
  int parent;        // an earlier joint, or -1
  float translation[3];
  float rotation[4];  // x, y, z, w
  float scale[3];
  float inverse_bind[16];  // from the mesh's positions to the joint's own axes
} billow_joint;

// One with no parent, which moves nothing.
billow_joint billow_identity_joint(void);

enum { BILLOW_TRANSLATION, BILLOW_ROTATION, BILLOW_SCALE };
enum { BILLOW_LINEAR, BILLOW_STEP, BILLOW_CUBIC };

typedef struct billow_track {
  int joint;
  int channel;          // BILLOW_TRANSLATION and so on
  int interpolation;    // BILLOW_LINEAR and so on
  billow_input times;   // a list, ascending, s
  billow_input values;  // a row for each key; if cubic, its in-tangent, value and out-tangent
} billow_track;

typedef struct billow_clip {
  const char* name;
  const billow_track* tracks;
  size_t count;
} billow_clip;

typedef struct billow_mesh_arrays {
  billow_input positions;  // 3 columns
  billow_input triangles;  // 3 columns of indices
  billow_input uvs;        // 2 columns, for each vertex or each corner; or no rows
  billow_input joints;     // a skin: 4 columns of indices for each vertex; or no rows
  billow_input weights;    // likewise
} billow_mesh_arrays;

typedef struct billow_rig {
  const billow_joint* joints;
  size_t joint_count;
  const billow_clip* clips;
  size_t clip_count;
} billow_rig;

// `rig` is null unless there is a skin.
billow_status billow_mesh_create(const billow_mesh_arrays* arrays, const billow_rig* rig,
                                 billow_mesh* mesh);
// "figure", "skirt", "cape", "shirt" or "wringer". The usual fineness is 2.
billow_status billow_mesh_builtin(const char* name, int fineness, billow_mesh* mesh);
billow_status billow_mesh_destroy(billow_mesh mesh);
// The arrays are valid until the handle is destroyed.
billow_status billow_mesh_view(billow_mesh mesh, billow_mesh_arrays* arrays);
// The index that billow_pose() knows a joint by.
billow_status billow_mesh_joint(billow_mesh mesh, const char* name, int* joint);

// Devices. Worlds on one thread may share one, and keep it after its handle is destroyed.

struct WGPUAdapterImpl;
struct WGPUDeviceImpl;
struct WGPUBufferImpl;

// The best adapter, which may be a software one.
billow_status billow_device_open(billow_device* device);
// The host's WGPUDevice and its WGPUAdapter, from the wgpu-native that Billow uses. Billow keeps a
// reference to each. Errors go to the device's own callbacks.
billow_status billow_device_adopt(struct WGPUAdapterImpl* adapter, struct WGPUDeviceImpl* handle,
                                  billow_device* device);
billow_status billow_device_destroy(billow_device device);

// Worlds

enum { BILLOW_AUTO, BILLOW_CPU, BILLOW_GPU };

typedef void (*billow_task)(void* context, int index);

// The host's threads. `host` must outlive the world.
typedef struct billow_tasks {
  // Calls task(context, i) for each i in [0, count), in any order and on any threads, and returns
  // when all have.
  void (*parallel_for)(void* host, int count, billow_task task, void* context);
  void* host;
  int concurrency;  // how many tasks can run at once
} billow_tasks;

// All zeros, or a null pointer, gives the defaults.
typedef struct billow_options {
  int backend;           // BILLOW_AUTO takes whichever is faster for the first bodies
  int threads;           // of the built-in pool; 0 is one for each core
  billow_tasks tasks;    // replaces the built-in pool
  billow_device device;  // replaces the device that the world would open
} billow_options;

billow_status billow_world_create(const billow_options* options, billow_world* world);
// Starts with these bodies, so that BILLOW_AUTO weighs them all and like cloths form one group. As
// in a scene, particles without a capacity get the one that their emitters need.
billow_status billow_world_create_with(const billow_options* options,
                                       const billow_definition* bodies, size_t count,
                                       billow_world* world);
billow_status billow_world_destroy(billow_world world);

// Below, a pointer that Billow gives is valid until the next call with that world.

typedef struct billow_world_info {
  int backend;                    // BILLOW_AUTO only until the first body is added
  const char* device_name;        // the adapter, or the vector target and thread count
  struct WGPUDeviceImpl* device;  // null on the CPU
  size_t bodies;
} billow_world_info;

billow_status billow_describe_world(billow_world world, billow_world_info* info);
// Bodies are in the order they were added.
billow_status billow_body_at(billow_world world, size_t index, billow_body* body);

// `body` may be null.
billow_status billow_add(billow_world world, const char* kind, const billow_setting* settings,
                         size_t count, billow_body* body);
billow_status billow_remove(billow_world world, billow_body body);

billow_status billow_set(billow_world world, billow_body body, const char* name,
                         billow_value value);
// Makes all of the changes or none.
billow_status billow_update(billow_world world, billow_body body, const billow_setting* settings,
                            size_t count);
// A mesh comes as a new handle, for the caller to destroy.
billow_status billow_get(billow_world world, billow_body body, const char* name,
                         billow_value* value);

typedef struct billow_body_info {
  const char* kind;
  size_t elements;    // rows of its state table
  size_t columns;     // of that table, with those that can only be read
  size_t dimensions;  // coordinates in a position
} billow_body_info;

billow_status billow_describe_body(billow_world world, billow_body body, billow_body_info* info);
// A new handle to the mesh whose vertices are the cloth's rows, such as its sheet.
billow_status billow_cloth_mesh(billow_world world, billow_body cloth, billow_mesh* mesh);
// The edge that a cloth would hang by, such as a waistband or a collar, as for "pins". It has no
// rows if the cloth lies level, and is valid until the world's next call.
billow_status billow_top_edge(billow_world world, billow_body cloth, billow_input* vertices);

// Time

// Advances by `frames` frames of `frame_time` seconds. On the GPU it returns once that is queued.
billow_status billow_step(billow_world world, double frame_time, int frames);
// Waits for all queued work.
billow_status billow_finish(billow_world world);
// Lets cloth come to rest with every clock stopped.
billow_status billow_settle(billow_world world, double seconds, double frame_time);
// Returns bodies to their start, with the clock at zero and nothing grabbed.
billow_status billow_reset(billow_world world, const billow_body* bodies, size_t count);
billow_status billow_reset_all(billow_world world);

// State: a table with a row for each element. Its columns are position and velocity; then a cloth's
// normal and strain, or a pool's age and lifetime.

// `out` has a row for each element, and a column for each dimension.
billow_status billow_positions(billow_world world, billow_body body, billow_output out);
billow_status billow_velocities(billow_world world, billow_body body, billow_output out);
// Any rectangle of the table, of the size of `out`.
billow_status billow_read(billow_world world, billow_body body, size_t first_row, int first_column,
                          billow_output out);
// The same without waiting. `out` is packed float32, and must stay alive until billow_finish().
billow_status billow_request(billow_world world, billow_body body, size_t first_row,
                             int first_column, billow_output out);
// Replaces rows of position and velocity.
billow_status billow_write(billow_world world, billow_body body, size_t first_row,
                           billow_input rows);

// Where a run of elements lies on the GPU. A buffer that the body lacks is null.
typedef struct billow_part {
  size_t first;                    // the body's element at which the part starts
  size_t count;                    // elements
  size_t offset;                   // where that element is in the buffers, in elements
  struct WGPUBufferImpl* head;     // columns 0 to 3, as array<vec4f>
  struct WGPUBufferImpl* tail;     // columns 4 and 5, as array<vec2f>
  struct WGPUBufferImpl* surface;  // a cloth's columns 6 to 9, as array<vec4f>
  struct WGPUBufferImpl* life;     // a pool's age and lifetime, as array<vec2f>
} billow_part;

// For drawing without readback. There are none on the CPU.
billow_status billow_device_parts(billow_world world, billow_body body, const billow_part** parts,
                                  size_t* count);

// Holding and moving

// Holds a cloth's vertex or a lattice's node at a point until it is released. Call it again to
// move.
billow_status billow_grab(billow_world world, billow_body body, size_t element, float x, float y,
                          float z);
billow_status billow_release(billow_world world, billow_body body, size_t element);
// Poses a rigged collider for the end of the next frame. A row of 16 for each joint takes the
// mesh's positions to where that joint puts them.
billow_status billow_pose(billow_world world, billow_body collider, billow_input matrices);
// Declares that the changes of place and pose since the last step are a jump.
billow_status billow_teleport(billow_world world, billow_body body);
// Where a mesh collider's joints are now, in the world: a row of 16 for each.
billow_status billow_matrices(billow_world world, billow_body collider, billow_input* matrices);

// All points within `radius` of a box. A plane passes through `center` and faces axes[1].
typedef struct billow_solid {
  float center[3];
  float axes[3][3];
  float half_size[3];
  float radius;
} billow_solid;

// Where a collider is now. A mesh gives its bounding box.
billow_status billow_collider_solid(billow_world world, billow_body collider, billow_solid* solid);

// Batches: many cloths at far less than the cost of a call for each. `elements` is a list of
// indices, and the other array has a row for each element of each cloth, cloth after cloth.

billow_status billow_grab_many(billow_world world, const billow_body* cloths, size_t count,
                               billow_input elements, billow_input targets);
// No elements means all of them.
billow_status billow_read_many(billow_world world, const billow_body* cloths, size_t count,
                               billow_input elements, int first_column, billow_output out);

// Particles

// Has an emitter give birth as the next frame starts, at x, y, z or, with null, where it is.
billow_status billow_burst(billow_world world, billow_body emitter, int count,
                           const float* position);

typedef struct billow_hit {
  float position[3];  // of the particle's centre, m
  float normal[3];    // of the surface, towards the particle
  float speed;        // towards the surface, m/s
  uint32_t particle;  // its row
  double time;        // since the particles started, s
  billow_body body;   // what was hit
} billow_hit;

// The hits of a pool with max_hits since the last call, in order of time. It never waits. These
// stay valid until the next such call for the body, or until it is changed, reset, restored or
// removed.
billow_status billow_hits(billow_world world, billow_body particles, const billow_hit** hits,
                          size_t* count);

// Reports. Warnings are sentences for the user, a line each. The first two wait for the GPU.

typedef struct billow_census {
  size_t alive;
  uint64_t born;
  uint64_t replaced;   // were still alive when a birth took their row
  uint64_t lost_hits;  // beyond max_hits
} billow_census;

billow_status billow_count_particles(billow_world world, billow_body particles,
                                     billow_census* census);

typedef struct billow_contact_report {
  size_t pairs;      // of vertices, edges and faces that are near each other
  size_t crossings;  // edges that pass through a face of cloth
  size_t sunken;     // vertices inside a closed mesh collider
  // The same two in the first frame since a cloth was added or reset.
  size_t start_crossings;
  size_t start_sunken;
  size_t overflows;  // searches that found more pairs than there was room for
  const char* warnings;
} billow_contact_report;

billow_status billow_report_contacts(billow_world world, billow_contact_report* report);

typedef struct billow_cloth_report {
  int substeps;      // a frame
  float stretch[2];  // what those deliver along warp and weft, N/m
  float bend;        // N·m
  const char* warnings;
} billow_cloth_report;

billow_status billow_report_cloth(billow_world world, billow_body cloth, double frame_time,
                                  billow_cloth_report* report);

// Checkpoints

// Free the bytes with billow_free().
billow_status billow_save(billow_world world, void** bytes, size_t* size);
void billow_free(void* bytes);
// Replaces all bodies with the checkpoint's. If they have the same kinds in the same order, they
// keep their handles.
billow_status billow_restore(billow_world world, const void* bytes, size_t size);

// Files. These are in builds with billow::io, as the installed one is.

// The file appears whole or not at all.
billow_status billow_save_file(billow_world world, const char* path);
billow_status billow_restore_file(billow_world world, const char* path);

typedef struct billow_scene_info {
  int frames;
  double fps;
  const char* warnings;
} billow_scene_info;

// A settled world of a scene file or a built-in scene. Overrides are as for `billow run --set`.
// `info` may be null.
billow_status billow_world_load(const billow_options* options, const char* scene,
                                const char* const* overrides, size_t count, billow_world* world,
                                billow_scene_info* info);

// An OBJ, glTF, GLB or PLY file, with its rig and clips.
billow_status billow_mesh_load(const char* path, billow_mesh* mesh);
// A loaded mesh's node, object or group, or with null all of it, less the parts in `without`.
billow_status billow_mesh_select(billow_mesh whole, const char* part, const char* const* without,
                                 size_t count, billow_mesh* mesh);
// A loaded mesh's vertices in a group, as for "pins", or its painted channel, as for "pin_weights".
// They are valid until the handle is destroyed.
billow_status billow_mesh_group(billow_mesh mesh, const char* name, billow_input* vertices);
billow_status billow_mesh_channel(billow_mesh mesh, const char* name, billow_input* weights);

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*, performance-enum-size)

#endif
