/* The roles as a kernel's arguments, and the task `t` that it makes of them. */
#define ROLE_PARAMETER(argument, member) , global void *restrict argument
#define SHARED_ROLE_PARAMETER(argument, member) , global void *argument
#define BIND_ROLE(argument, member) t.f.member = argument;
#define BEGIN_TASK \
    task t;        \
    t.world = w;   \
    t.pass = p;    \
    ROLES(BIND_ROLE)
