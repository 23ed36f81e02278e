; The registers of the renderers that tint, blend and filter. layout.i has the rest.

HALF_A_LEVEL    = UNITY / 512

texel           = v0                    ; its fourth element is 1, for the matrices' last column
rgb             = v1                    ; likewise
result          = v2                    ; its fourth element is 4, which stores as an opaque alpha
background      = v3
matrix_row      = v4
raw             = r15                   ; the texel, as a word
share           = next_row              ; the background's
blend_key       = link
chain_key       = r12
chain_position  = r13
