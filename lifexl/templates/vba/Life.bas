Attribute VB_Name = "Life"
' Conway's Game of Life, by lifexl. These six macros are the buttons.
'
' To see how a generation is worked out, read the module Rules.
' The macros touch only this workbook, and find its cells by their names (Formulas > Name Manager).
Option Explicit

Public Sub LifeStep()
    Commands.Obey "step"
End Sub

Public Sub LifeRun()
    Commands.Obey "run"
End Sub

Public Sub LifeBack()
    Commands.Obey "back"
End Sub

Public Sub LifeReset()
    Commands.Obey "reset"
End Sub

Public Sub LifeRandom()
    Commands.Obey "random"
End Sub

Public Sub LifeClear()
    Commands.Obey "clear"
End Sub
