/* The functions of expressions. Most keep the scale of their first argument. */
#include "isa/asm/state.h"
#include "isa/names.h"

#include <math.h>
#include <string.h>
#include <strings.h>

/* Where the general registers appear among the control registers (Architecture manual, p. 40). */
enum { REGISTER_STRIDE = 16, LANE_COUNT = 4 };

typedef struct {
    const char *name;
    int argument_count;
    double (*of_one)(double);
    double (*of_two)(double, double);
    asm_value (*of_values)(assembler *as, asm_value first, asm_value second);
    const char *in_llama; /* what llama 2.80 works out instead */
} function;

static double degrees_to_radians(double degrees)
{
    return degrees * M_PI / 180;
}

static double radians_to_degrees(double radians)
{
    return radians * 180 / M_PI;
}

static double rotations_to_radians(double rotations)
{
    return rotations * 2 * M_PI;
}

static double radians_to_rotations(double radians)
{
    return radians / (2 * M_PI);
}

static double pi(double ignored)
{
    (void)ignored;
    return M_PI;
}

static asm_value fix(assembler *as, asm_value number, asm_value bits)
{
    return asm_scaled(as, asm_real(as, number), (int32_t)asm_integer(as, bits));
}

static asm_value integer(assembler *as, asm_value number, asm_value ignored)
{
    (void)ignored;
    return asm_number(asm_integer(as, number));
}

uint32_t asm_float_bits(assembler *as, asm_value value)
{
    float single = (float)asm_real(as, value);
    uint32_t bits = 0;
    memcpy(&bits, &single, sizeof bits);
    return bits;
}

static asm_value float_bits(assembler *as, asm_value number, asm_value ignored)
{
    (void)ignored;
    return asm_number(asm_float_bits(as, number));
}

static asm_value address_of(assembler *as, asm_value reg, asm_value ignored)
{
    (void)ignored;
    if (reg.kind == VALUE_SCALAR || reg.kind == VALUE_VECTOR) {
        double scalar = reg.kind == VALUE_VECTOR ? reg.number * LANE_COUNT : reg.number;
        return asm_number(CONTROL_R0 + scalar * REGISTER_STRIDE);
    }
    if (reg.kind == VALUE_BROKEN)
        asm_abandon(as);
    const isa_control_register *control = reg.keyword ? isa_control_register_named(reg.keyword) : NULL;
    if (!control)
        asm_fail(as, "addrof needs a register");
    return asm_number(ISA_CONTROL_BASE + control->offset);
}

static const function FUNCTIONS[] = {
    {"abs", 1, .of_one = fabs},
    {"acos", 1, .of_one = acos},
    {"addrof", 1, .of_values = address_of},
    {"asin", 1, .of_one = asin, .in_llama = "acos"},
    {"atan2", 2, .of_two = atan2},
    {"ceil", 1, .of_one = ceil},
    {"cos", 1, .of_one = cos},
    {"dtor", 1, .of_one = degrees_to_radians, .in_llama = "rtod"},
    {"exp", 1, .of_one = exp},
    {"fix", 2, .of_values = fix},
    {"float", 1, .of_values = float_bits},
    {"floor", 1, .of_one = floor},
    {"integer", 1, .of_values = integer},
    {"log", 1, .of_one = log},
    {"log2", 1, .of_one = log2},
    {"pi", 0, .of_one = pi},
    {"pow", 2, .of_two = pow},
    {"rottor", 1, .of_one = rotations_to_radians},
    {"rtod", 1, .of_one = radians_to_degrees, .in_llama = "dtor"},
    {"rtorot", 1, .of_one = radians_to_rotations},
    {"sin", 1, .of_one = sin},
    {"sqrt", 1, .of_one = sqrt},
    {"tan", 1, .of_one = tan},
};

int asm_find_function(const char *name, int *argument_count)
{
    for (int i = 0; i < (int)(sizeof FUNCTIONS / sizeof FUNCTIONS[0]); i++) {
        if (strcasecmp(name, FUNCTIONS[i].name) == 0) {
            *argument_count = FUNCTIONS[i].argument_count;
            return OP_FIRST_FUNCTION + i;
        }
    }
    return 0;
}

asm_value asm_call(assembler *as, int operation, asm_value first, asm_value second)
{
    const function *called = &FUNCTIONS[operation - OP_FIRST_FUNCTION];
    if (called->of_values)
        return called->of_values(as, first, second);
    if (called->in_llama)
        asm_warn(as, "llama 2.80 works out %s for %s, so its bytes differ from these", called->in_llama, called->name);
    double argument = asm_real(as, first);
    double result = called->of_two ? called->of_two(argument, asm_real(as, second)) : called->of_one(argument);
    if (!isfinite(result))
        return asm_number(asm_fail_if_settled(as, "%s has no value for %g", called->name, argument));
    return asm_scaled(as, result, first.scale);
}
