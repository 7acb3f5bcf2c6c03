#version 450
#line 0
void main() { unknown(); }
